/* The tilesets and templates of a Tiled map, embedded or in separate files. Each file is read once.
 * A file that was not sent is only marked as missing, and the rules decide whether that matters. */
#pragma once

#include "formats/tiled/model.h"

bool wp_tiled_read_tilesets(wp_tiled *map, wp_part root);

/* The object of the template that the map calls `name`. NULL on failure. */
const wp_tiled_object *wp_tiled_find_template(wp_tiled *map, const char *name);
