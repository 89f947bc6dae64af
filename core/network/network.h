/* The network space: nodes and edges that are laid over a mesh (see derive.h). A path's ends may be
 * anywhere on that mesh. */
#pragma once

#include "navmesh/query/sample.h"
#include "search/best_first.h"

typedef struct wp_network_edge {
    uint32_t from;
    uint32_t to;
    double cost; /* over a mesh, the length: prices are each query's own */
} wp_network_edge;

typedef WP_ARRAY(wp_network_edge) wp_network_edges;

/* The edges of each node. */
typedef struct wp_adjacency {
    uint32_t *starts; /* one more than there are nodes */
    wp_edge *edges;
} wp_adjacency;

/* A node, in the list of a polygon that holds it. */
typedef struct wp_member {
    uint32_t node;
    uint32_t next;
} wp_member;

typedef struct wp_network {
    wp_space space;
    wp_points nodes;
    wp_network_edges edges; /* each goes both ways, and no two join the same nodes */

    /* Derived from those. */
    wp_adjacency adjacency;
    size_t max_degree;

    wp_navmesh *mesh;
    wp_poly_points places;   /* of the nodes */
    uint32_t *first_members; /* by polygon */
    WP_ARRAY(wp_member) members;
    uint32_t *anchors;        /* for each polygon, a node that sees all of it */
    uint32_t *first_anchored; /* by node: a polygon that it is the anchor of, or WP_NONE */
    uint32_t *next_anchored;  /* by polygon: the next with the same anchor */

    /* Of a narrowed one, whose ground is not `mesh`: what all of the above is borrowed from. */
    const struct wp_network *whole;
} wp_network;

/* To make one: create it, add its nodes and edges, and complete it. Release it as a space at any
 * point. `mesh` gains a reference. NULL when memory runs out. */
wp_network *wp_network_create(wp_navmesh *mesh);
wp_status wp_network_complete(wp_network *network);

/* The same network on `mesh`, which is its own with some shapes cut out and becomes its ground.
 * Nothing is copied: a line counts if it is still clear, which is tested when it is needed. So it
 * may miss a way that the mesh has. */
wp_status wp_network_apply_overlay(wp_space **overlaid, const wp_space *network,
                                   const wp_space *mesh);

static inline const wp_navmesh *wp_network_ground(const wp_network *network)
{
    return (const wp_navmesh *)network->space.ground;
}

/* Where a node is on the ground. The polygon is WP_NONE if that has been cut out. */
wp_poly_point wp_network_place(const wp_network *network, uint32_t node);

/* Where a place of the ground is on `mesh`. */
wp_poly_point wp_network_own_place(const wp_network *network, wp_poly_point place);

/* What the straight way costs between two places of the ground, that are in clear line on `mesh`.
 * INFINITY if they are not on the ground. */
double wp_network_line_cost(const wp_network *network, const wp_prices *prices, wp_poly_point from,
                            wp_poly_point to);
