/* Visibility by triangular expansion: which nodes are in clear line of a point of a mesh. Intervals
 * spread from the point across polygons, as in Polyanya, but never turn. */
#pragma once

#include "navmesh/search/interval.h"
#include "network/network.h"

/* The result of a visibility search. Start it zeroed. Reusing it saves allocations. */
typedef struct wp_view {
    wp_keyed_list nodes; /* each once, by its index, which is both key and item */
    bool wants_whole;    /* set by the caller to have `whole` filled in */
    wp_indices whole;    /* some or all of the polygons that are visible in full */
    WP_ARRAY(wp_interval) intervals;
    wp_arena arena;
    size_t interval_count; /* the intervals expanded, as a measure of work */
} wp_view;

/* The callbacks of a visibility search. */
typedef struct wp_sight_ops {
    const void *context;
    /* Adds to the view what `from.at` sees in `from.polygon` through the interval. If that is NULL,
     * the whole polygon is visible. */
    wp_status (*note)(const void *context, wp_poly_point from, const wp_interval *interval,
                      wp_view *view);
    /* Whether an interval is worth expanding. If this is NULL, all are. */
    bool (*wants)(const void *context, wp_fixed_point from, const wp_interval *interval);
} wp_sight_ops;

wp_status wp_look(const wp_navmesh *mesh, wp_poly_point from, const wp_sight_ops *ops,
                  wp_view *view);

/* Finds the network's nodes that `from` sees. The point is on the network's `mesh`, and overlays
 * are ignored. */
wp_status wp_network_look(const wp_network *network, wp_poly_point from, wp_view *view);

void wp_view_free(wp_view *view);

/* The `nearest_node` of a network's methods. The result's `index` is the node's. On an overlaid
 * network no node may be in sight, and then the result is not walkable. */
wp_status wp_network_nearest_in_sight(const wp_space *space, const wp_location *from,
                                      wp_location *node);
