/* Reads a Tiled map's files into its model: the header, the tilesets, and then the layers. */
#pragma once

#include "formats/tiled/model.h"

/* Reads the import's content, and its companions. Free `map` even after a failure. */
bool wp_tiled_read(wp_tiled *map, wp_import *import);
