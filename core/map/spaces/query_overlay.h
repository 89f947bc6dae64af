/* One query's own view of a space. */
#pragma once

#include "map/spaces/space_key.h"

/* `space` is the space key's. */
wp_status wp_apply_overlay(wp_space **overlaid, const wp_space_key *space_key, const wp_map *map,
                           const wp_space *space, const wp_query_overlay *overlay,
                           const wp_build *build);
