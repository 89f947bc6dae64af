/* The final segment of a path across a network, to goals that are not nodes.
 *
 * It is the cheapest of these straight lines, each followed until it first meets a goal: the node's
 * edges; the lines towards the nearest targets or, when fleeing, away from the nearest; and the
 * lines to where the goals meet the edges of a polygon that the node anchors. The last kind ensures
 * that a goal is found in whatever corner of the mesh it lies. */
#pragma once

#include "network/query_graph.h"

typedef struct wp_arrival {
    double cost; /* INFINITY if no line reaches a goal */
    wp_poly_point place;
} wp_arrival;

/* Sets `result` to a reference to the goals in the form that the functions below take. If a target
 * is a terrain, each polygon of that terrain is appended as one more target. */
wp_status wp_arrival_goals(const wp_goals **result, const wp_goals *goals, const wp_navmesh *mesh);

/* Points are rounded to the lattice, so a point counts as a goal if it is this near to one. */
static inline double wp_arrival_slack(const wp_query_graph *query)
{
    return 8 * query->network->mesh->lattice.step;
}

/* A lower bound on the length of a line from the point to a goal. */
double wp_arrival_shortfall(const wp_query_graph *query, const wp_goals *goals, wp_point point);

/* For a point that is a goal, returns the index in `asked` of the target that makes it one. */
size_t wp_arrival_target(const wp_goals *goals, const wp_goals *asked, wp_point point);

/* Finds the final segment from `from`, which is the point of `node` or, with WP_NO_NODE, a path's
 * start. `lines` must hold the edges from that point. */
wp_arrival wp_arrive(const wp_query_graph *query, const wp_goals *goals, wp_node node,
                     wp_poly_point from, wp_query_edges *lines);
