/* The readers of native JSON, one for each form. The body's fields are in the import's options. */
#pragma once

#include "formats/format.h"

bool wp_read_native_rows(wp_import *import);
bool wp_read_native_cells(wp_import *import);
bool wp_read_native_world(wp_import *import);
bool wp_read_native_faces(wp_import *import);
bool wp_read_native_graph(wp_import *import);
