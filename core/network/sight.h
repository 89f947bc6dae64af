/* Which nodes of a network are in clear line of a place on its mesh. */
#pragma once

#include "navmesh/search/interval.h"
#include "network/network.h"

/* Start it zeroed. It may be used again, and is then quicker. */
typedef struct wp_view {
    wp_keyed_list nodes; /* each once, by its index, which is both key and item */
    bool wants_whole;    /* set by the caller, for the next */
    wp_indices whole;    /* polygons that are seen entire, though maybe not all such */
    WP_ARRAY(wp_interval) cones;
    wp_arena arena;
    size_t cone_count; /* a measure of the work that it took */
} wp_view;

/* What a look is for. */
typedef struct wp_lookout {
    const void *context;
    /* Adds to the view what is seen from `from.at` in `from.polygon`: with no cone, all of it. */
    wp_status (*note)(const void *context, wp_poly_point from, const wp_interval *cone,
                      wp_view *view);
    /* Whether a cone is worth following. With NULL, all are. */
    bool (*wants)(const void *context, wp_fixed_point from, const wp_interval *cone);
} wp_lookout;

wp_status wp_look(const wp_navmesh *mesh, wp_poly_point from, const wp_lookout *lookout,
                  wp_view *view);

/* `from` is a place of the network's own mesh, and so are the lines clear on that. */
wp_status wp_network_look(const wp_network *network, wp_poly_point from, wp_view *view);

void wp_view_free(wp_view *view);

/* A method of the space. The location's `index` is the node's. On a narrowed network there may be
 * none, and then it is not walkable. */
wp_status wp_network_nearest_in_sight(const wp_space *space, const wp_location *from,
                                      wp_location *node);
