/* Goal candidates are the points where a shortest path may end from any direction: targets that are
 * points, the corners of the goals' border, and the points where that border meets a wall. They are
 * found one polygon at a time. */
#pragma once

#include "navmesh/query/sample.h"
#include "navmesh/search/goal_region.h"
#include "search/nodes.h"

typedef struct wp_polygon_candidates {
    size_t first; /* an index into `poly_points` */
    size_t count;
    bool has_border; /* the border may pass through the polygon */
} wp_polygon_candidates;

/* One thread at a time. A zeroed one may be destroyed. */
typedef struct wp_goal_candidates {
    const wp_goal_region *region;
    /* Adds candidates that no shortest path needs, so that every polygon that the border passes
     * through has one. */
    bool is_generous;
    wp_poly_points poly_points;
    int64_t work; /* the work done, in expansions; the caller resets it */
    /* A polygon over or under a target has been met. The goals may then begin along an edge, of
     * which only a few points are candidates, so a path to them need not be the shortest. */
    bool has_passed_target;

    /* For goal_candidates.c. */
    WP_ARRAY(wp_curve) curves;
    WP_ARRAY(wp_polygon_candidates) known;
    wp_nodes slots; /* a polygon's `parent` is its index in `known` */
} wp_goal_candidates;

/* Appends a polygon's candidates to `poly_points`. Returns WP_OVER_BUDGET if the query flees and
 * the ranges of thousands of targets all cross in the polygon. */
wp_status wp_goal_candidates_find(wp_goal_candidates *candidates, uint32_t polygon,
                                  wp_polygon_candidates *found);

/* Like wp_goal_candidates_find, but remembers the result for each polygon. */
wp_status wp_goal_candidates_recall(wp_goal_candidates *candidates, uint32_t polygon,
                                    wp_polygon_candidates *found);

size_t wp_goal_candidates_held_bytes(const wp_goal_candidates *candidates);

void wp_goal_candidates_destroy(wp_goal_candidates *candidates);
