/* Laying a query's avoided shapes and zones over a space of any kind. */
#pragma once

#include "map/spaces/space_key.h"

/* `space` must be the space that the key names. */
wp_status wp_apply_overlay(wp_space **overlaid, const wp_space_key *space_key, const wp_map *map,
                           const wp_space *space, const wp_query_overlay *overlay,
                           const wp_build *build);
