/* Our maps for libtcod. */
#pragma once

#include <libtcod/fov.h>
#include <libtcod/path.h>

#include "map/map.h"

TCOD_map_t copy_for_tcod(const wp_map *map);
