/* A query filter is a query's movement options, resolved for one map. It names the space to search,
 * and says how the agent may move there and what that costs, as Detour's dtQueryFilter does. */
#pragma once

#include "map/spaces/space_key.h"

/* What a query runs on, as bits: a kind of space, on a kind of map where that matters. */
typedef enum wp_space_mask {
    WP_ON_CELLS = 1,  /* a grid map's own grid, of squares */
    WP_ON_RASTER = 2, /* the grid that a mesh map is searched as */
    WP_ON_MESH = 4,
    WP_ON_NETWORK = 8, /* over a mesh */
    WP_ON_GRAPH = 16,
    WP_ON_HEXES = 32,
    WP_ON_SQUARES = WP_ON_CELLS | WP_ON_RASTER,
    WP_ON_GRID = WP_ON_SQUARES | WP_ON_HEXES,
    WP_ON_POLYGONS = WP_ON_MESH | WP_ON_NETWORK,
} wp_space_mask;

/* A zeroed filter is empty. */
typedef struct wp_query_filter {
    wp_movement movement;
    wp_space_key space_key;
    wp_space_mask space_mask; /* has exactly one bit */
    wp_up up;
    const wp_map *map;
    bool has_whole_points;   /* its points are cells, by column and row */
    WP_ARRAY(double) prices; /* the movement's, if they differ from the map's */
} wp_query_filter;

/* Whether points have three coordinates. */
static inline bool wp_filter_is_on_level(const wp_query_filter *filter)
{
    return filter->up != WP_FLAT;
}

/* Whether the space is a mesh or a network that was traced from the cells of a grid map. */
static inline bool wp_filter_is_traced(const wp_query_filter *filter)
{
    return filter->map->kind == WP_MAP_GRID && (filter->space_mask & WP_ON_POLYGONS);
}

/* Whether the map itself is flat polygons, whatever space the filter names. */
static inline bool wp_filter_has_flat_polygons(const wp_query_filter *filter)
{
    return filter->map->kind == WP_MAP_MESH && !wp_filter_is_on_level(filter);
}

/* Whether the map has cells or polygons, from which other spaces can be made. */
static inline bool wp_map_has_ground(const wp_map *map)
{
    return map->kind != WP_MAP_GRAPH;
}

/* How far a point may be moved to walkable ground, if the query does not say. */
static inline double wp_filter_default_snap(const wp_query_filter *filter)
{
    return filter->space_mask == WP_ON_GRAPH ? INFINITY : wp_space_key_snap(&filter->space_key);
}

static inline void wp_query_filter_free(wp_query_filter *filter)
{
    WP_ARRAY_FREE(&filter->prices);
}
