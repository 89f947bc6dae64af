/* The data of a network: a waypoint graph whose nodes and edges lie on a navmesh (see derive.h). A
 * path's ends may be anywhere on that mesh. Its table of methods is in space.c. */
#pragma once

#include "navmesh/query/sample.h"
#include "search/best_first.h"

typedef struct wp_network_edge {
    uint32_t from;
    uint32_t to;
    double cost; /* the length; each query applies its own prices */
} wp_network_edge;

typedef WP_ARRAY(wp_network_edge) wp_network_edges;

/* The edges of each node, in compressed sparse row form. */
typedef struct wp_adjacency {
    uint32_t *starts; /* one more than there are nodes */
    wp_edge *edges;
} wp_adjacency;

/* A node, in the list of a polygon that holds it. */
typedef struct wp_polygon_node {
    uint32_t node;
    uint32_t next;
} wp_polygon_node;

typedef struct wp_network {
    wp_space space;
    wp_points nodes;
    wp_network_edges edges; /* each goes both ways, and no two join the same nodes */

    /* Derived from the nodes and edges. */
    wp_adjacency adjacency;
    size_t max_degree;

    wp_navmesh *mesh;
    wp_poly_points poly_points; /* by node: where it lies on `mesh` */
    uint32_t *first_members;    /* by polygon */
    WP_ARRAY(wp_polygon_node) members;
    uint32_t *anchors;        /* for each polygon, a node that sees all of it */
    uint32_t *first_anchored; /* by node: the first polygon that it anchors, or WP_NONE */
    uint32_t *next_anchored;  /* by polygon: the next with the same anchor */

    /* Set only on an overlaid network, whose ground is not `mesh`: the network that all the members
     * above are borrowed from. */
    const struct wp_network *whole;
} wp_network;

/* Builds the derived members, once all the nodes and edges have been added. */
wp_status wp_network_complete(wp_network *network);

/* Makes a view of the network whose ground is `mesh`, which is the network's own mesh with some
 * shapes cut out. Nothing is copied: each edge is tested when it is needed, and counts only if it
 * is still clear. So the view may miss a path that the mesh has. */
wp_status wp_network_apply_overlay(wp_space **overlaid, const wp_space *network,
                                   const wp_space *mesh);

static inline const wp_navmesh *wp_network_ground(const wp_network *network)
{
    return (const wp_navmesh *)network->space.ground;
}

/* A node's point on the ground. Its polygon is WP_NONE if an overlay has cut the point out. */
wp_poly_point wp_network_poly_point(const wp_network *network, uint32_t node);

/* Converts a point of the ground to a point of `mesh`. */
wp_poly_point wp_network_point_on_mesh(const wp_network *network, wp_poly_point place);

/* The cost of the straight line between two points of the ground, which must be in clear line on
 * `mesh`. It is INFINITY if an overlay blocks the line. */
double wp_network_line_cost(const wp_network *network, const wp_prices *prices, wp_poly_point from,
                            wp_poly_point to);
