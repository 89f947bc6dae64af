/* A grid map's cells are its ground with its features painted on top. These functions keep them
 * so. Those that take a budget are for a map that is being edited, and also update
 * `terrain_uses`. */
#pragma once

#include "map/map.h"

enum {
    WP_FORMAT_WALL_COUNT = 4
};

/* The terrains that a region spares beside "#", which also fills the unused places. */
typedef struct wp_walls {
    wp_terrain terrains[WP_FORMAT_WALL_COUNT];
} wp_walls;

/* Finds the walls of Moving AI maps and of numbered cells, where the map's prices block them. A
 * format is known by the terrains that it defines, since exports and the store keep those. */
wp_walls wp_find_walls(const wp_terrains *terrains);

bool wp_walls_equal(wp_walls a, wp_walls b);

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

/* Repaints the regions that a new price affects. `flipped` is the terrain if it has become blocked
 * or walkable, and otherwise WP_NO_TERRAIN. */
wp_status wp_paint_repriced(wp_map *map, wp_terrain flipped, wp_walls old_walls, size_t *budget);
