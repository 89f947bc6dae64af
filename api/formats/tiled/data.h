/* Decoding the tiles of a Tiled map's layers. */
#pragma once

#include "formats/tiled/model.h"

/* Sets the tile ids of every chunk. The total size of the compressed chunks is checked first. An
 * uncompressed chunk gets memory only if its text is long enough to fill it. */
bool wp_tiled_decode(wp_tiled *map);
