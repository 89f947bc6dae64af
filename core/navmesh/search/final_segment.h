/* The last straight segment of a path, which leads to the goals or as near to them as it can.
 * Lengths are in lattice steps. */
#pragma once

#include "navmesh/search/goal_region.h"

typedef struct wp_closest_point_query {
    /* Set by the caller. */
    wp_poly_point from;
    uint32_t polygon;        /* the result must be in or beside it; WP_NONE for any */
    const wp_prices *prices; /* NULL if cost is length; else the least price counts as 1 */
    double cost;             /* the cost to beat, and afterwards the result's */

    wp_poly_point projection;
    int64_t work; /* in expansions */
} wp_closest_point_query;

/* Projects `from` perpendicularly onto the border of the goals, and finds the cheapest projection
 * that is in clear line. Returns whether it found one. */
bool wp_find_closest_point(const wp_goal_region *region, wp_closest_point_query *query);

/* A point where a path may end. `shortfall` is its distance from being a goal. */
typedef struct wp_end_point {
    wp_poly_point poly_point;
    double shortfall;
    double cost;
} wp_end_point;

/* The last turn of the path so far. */
typedef struct wp_path_tip {
    wp_poly_point poly_point;
    double cost;
    double rate; /* the cost of each further step */
    double max_cost;
} wp_path_tip;

/* Replaces `best` with any point of the polygon that is in clear line, within the budget, and
 * either nearer to being a goal or as near and cheaper. Returns whether it did. When fleeing from
 * several targets, it tries only the walls and the direction straight away from the nearest
 * target. */
bool wp_improve_end_point(const wp_goal_region *region, const wp_path_tip *tip, uint32_t polygon,
                          wp_end_point *best);
