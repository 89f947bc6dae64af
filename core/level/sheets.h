/* Gathering the cells of a tile into sheets (see navmesh/build/remesh.h), of which only the borders
 * are kept. A sheet has no step in it, but may be as hilly as it likes. */
#pragma once

#include "level/partition.h"
#include "navmesh/build/remesh.h"

/* A half-edge that lies on the border of its tile, and is not yet joined to the next tile. */
typedef struct wp_open_half_edge {
    uint32_t half_edge;
    double heights[2]; /* of its start and its end */
} wp_open_half_edge;

/* A zeroed one is empty. Here a sheet's detail triangles are a run of `faces`, and its half-edges
 * also have their `previous`. They need not lie together until wp_sheets_straighten has run. */
typedef struct wp_baked_sheets {
    wp_sheets sheets;
    wp_indices faces; /* of the soup */
    WP_ARRAY(wp_open_half_edge) open_half_edges;
} wp_baked_sheets;

/* Bakes one tile. Free the result even after a failure. Any thread. */
wp_status wp_bake_tile_sheets(wp_baked_sheets *result, const wp_soup *soup,
                              const wp_partition *partition, size_t tile, wp_bake_plan *plan);

wp_status wp_baked_sheets_append(wp_baked_sheets *whole, const wp_baked_sheets *more);

void wp_baked_sheets_free(wp_baked_sheets *baked);
