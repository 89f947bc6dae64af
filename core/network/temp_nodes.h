/* Places that one query adds to a network, such as the ends of links, and which of them are in
 * clear line of a place. The work of a look grows with what lies towards them, not with how many
 * they are. */
#pragma once

#include "network/sight.h"

typedef struct wp_temp_nodes {
    const wp_navmesh *mesh;
    const wp_location *locations;
    wp_keyed_list holders; /* a polygon, and a pin that it holds; in the arena */
    wp_box boxes[8];       /* in steps: each pin is in one */
    size_t box_count;
} wp_temp_nodes;

/* It borrows the locations, and passes over those that are not walkable. */
wp_status wp_temp_nodes_create(wp_temp_nodes *pins, const wp_navmesh *mesh,
                               const wp_location *locations, size_t count, wp_arena *arena);

/* Sets the view's `nodes` to the indices of the pins. */
wp_status wp_temp_nodes_look(const wp_temp_nodes *pins, wp_poly_point from, wp_view *view);
