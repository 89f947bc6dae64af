/* Keeping the cells of a grid map what its ground and its features make them. Each function that
 * takes a budget is for a map that is being edited, and keeps `terrain_uses` right. */
#pragma once

#include "map/map.h"

/* Makes the ground and the cells of a new map. It paints over the description's own. */
wp_status wp_paint_new_map(wp_map *map, wp_description *description, const wp_build *build);

/* Whether the map's features are within what a new map's may cover, under that limit. */
bool wp_can_paint_anew(const wp_map *map, size_t max_grid_cells);

/* Paints the shape's terrain on the ground. */
wp_status wp_paint_ground(wp_map *map, const wp_shape *shape, size_t *budget);

/* Shows a feature that has just been put over the others of its kind. */
wp_status wp_paint_feature(wp_map *map, wp_feature_kind kind, const wp_shape *shape,
                           size_t *budget);

/* Shows what lay under a feature that has gone. */
wp_status wp_paint_again(wp_map *map, const wp_shape *shape, size_t *budget);

/* Shows the regions of a terrain anew, after its price has come to block or ceased to. */
wp_status wp_paint_thin_regions(wp_map *map, wp_terrain terrain, size_t *budget);
