/* Temporary nodes: the points that one query adds to a network, such as the ends of links. Finding
 * those in clear line of a point takes time that grows with the mesh that lies towards them, and
 * not with their number. */
#pragma once

#include "network/sight.h"

typedef struct wp_temp_nodes {
    const wp_navmesh *mesh;
    const wp_location *locations;
    wp_keyed_list by_polygon; /* pairs of a polygon and a node in it, sorted; in the arena */
    wp_box boxes[8];          /* in lattice units; together they hold every node */
    size_t box_count;
} wp_temp_nodes;

/* It borrows the locations, and ignores those that are not walkable. */
wp_status wp_temp_nodes_create(wp_temp_nodes *temp_nodes, const wp_navmesh *mesh,
                               const wp_location *locations, size_t count, wp_arena *arena);

/* Sets the view's `nodes` to the indices of the temporary nodes that `from` sees. */
wp_status wp_temp_nodes_look(const wp_temp_nodes *temp_nodes, wp_poly_point from, wp_view *view);
