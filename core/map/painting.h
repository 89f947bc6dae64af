/* A grid map's cells are its ground with its features painted on top. These functions keep them
 * so. Those that take a budget are for a map that is being edited, and also update
 * `terrain_uses`. */
#pragma once

#include "map/map.h"

/* Makes the ground and the cells of a new map. It overwrites the description's cells. */
wp_status wp_paint_new_map(wp_map *map, wp_description *description, const wp_build *build);

/* Whether a new map could afford to paint this map's features, given the limit on cells. */
bool wp_can_paint_anew(const wp_map *map, size_t max_grid_cells);

/* Paints the shape's terrain on the ground. */
wp_status wp_paint_ground(wp_map *map, const wp_shape *shape, size_t *budget);

/* Paints a feature that has just been put over the others of its kind. */
wp_status wp_paint_feature(wp_map *map, wp_feature_kind kind, const wp_shape *shape,
                           size_t *budget);

/* Repaints what lay under a feature that has been removed. */
wp_status wp_paint_again(wp_map *map, const wp_shape *shape, size_t *budget);

/* Repaints the thin regions of a terrain, after it has become blocked or walkable. */
wp_status wp_paint_thin_regions(wp_map *map, wp_terrain terrain, size_t *budget);
