/* Where a grid lies in the world, and the shape of its cells. */
#pragma once

#include "formats/reader.h"

/* Sets the description's frame by the upload's fields, over whatever its file has said. */
bool wp_read_placement(wp_import *import);

/* Writes those fields, where they are not the defaults. */
void wp_write_placement(wp_writer *writer, const wp_frame *frame);
