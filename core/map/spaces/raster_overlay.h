/* A raster as one query sees it. An avoided point is its cell. Any other avoided shape becomes an
 * obstacle of the raster's mesh, and closes the cells that such an obstacle would. */
#pragma once

#include "map/spaces/space_key.h"

/* Whether the overlay avoids any shape but a point. Such shapes need a repair of the mesh. */
bool wp_avoids_areas(const wp_query_overlay *overlay);

/* Like wp_apply_overlay. The overlay's `from` is where the agent really stands, not the centre
 * of a cell. */
wp_status wp_raster_apply_overlay(wp_space **overlaid, const wp_space_key *space_key,
                                  const wp_map *map, const wp_space *space,
                                  const wp_query_overlay *overlay, const wp_build *build);
