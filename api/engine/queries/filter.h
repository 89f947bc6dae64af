/* A query filter is a query's movement options, resolved for one map. It names the space to search,
 * and says how the agent may move there and what that costs, as Detour's dtQueryFilter does. */
#pragma once

#include "map/spaces/space_key.h"

/* What a query runs on, as bits: a kind of space, on a kind of map where that matters. */
typedef enum wp_setting {
    WP_ON_CELLS = 1,  /* a grid map's own grid, of squares */
    WP_ON_RASTER = 2, /* a mesh map's */
    WP_ON_MESH = 4,
    WP_ON_NETWORK = 8, /* over a mesh */
    WP_ON_GRAPH = 16,
    WP_ON_HEXES = 32,
    WP_ON_SQUARES = WP_ON_CELLS | WP_ON_RASTER,
    WP_ON_GRID = WP_ON_SQUARES | WP_ON_HEXES,
    WP_ON_POLYGONS = WP_ON_MESH | WP_ON_NETWORK,
} wp_setting;

/* A zeroed filter is empty. */
typedef struct wp_query_filter {
    wp_movement movement;
    wp_space_key space_key;
    wp_setting setting;
    wp_up up;
    const wp_map *map;
    bool has_whole_points;   /* its points are cells, by column and row */
    WP_ARRAY(double) prices; /* the movement's, if they differ from the map's */
} wp_query_filter;

static inline void wp_query_filter_free(wp_query_filter *filter)
{
    WP_ARRAY_FREE(&filter->prices);
}
