/* The last stretch of a way across a network, to goals that are not nodes.
 *
 * It is the cheapest of these lines, each taken as far as it first meets a goal: the node's edges;
 * those straight towards the nearest targets or, in flight, away from the nearest; and those to
 * where the goals meet the sides of a polygon that the node is the anchor of. The last make sure
 * that a goal is found in whatever corner of the mesh it lies. */
#pragma once

#include "network/query_graph.h"

typedef struct wp_arrival {
    double cost; /* INFINITY if no line gets there */
    wp_poly_point place;
} wp_arrival;

/* A reference to the goals as the functions below take them: each polygon of a terrain among the
 * targets is one more, after those that there were. */
wp_status wp_arrival_goals(const wp_goals **result, const wp_goals *goals, const wp_navmesh *mesh);

/* A place is a fixed point, so it counts as a goal if it is this near to being one. */
static inline double wp_arrival_slack(const wp_query_graph *web)
{
    return 8 * web->network->mesh->lattice.step;
}

/* No line from the point gets to a goal in less than this length. */
double wp_arrival_shortfall(const wp_query_graph *web, const wp_goals *goals, wp_point point);

/* Of a place that is a goal: which target, of those that were `asked` for, makes it one. */
size_t wp_arrival_target(const wp_goals *goals, const wp_goals *asked, wp_point point);

/* `lines` are those of `from`, which is the place of `node` or, with WP_NO_NODE, a path's start. */
wp_arrival wp_arrive(const wp_query_graph *web, const wp_goals *goals, wp_node node,
                     wp_poly_point from, wp_lines *lines);
