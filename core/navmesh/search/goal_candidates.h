/* The goals that a shortest path may end at from any direction: targets that are points, corners of
 * the goals' border, and where that border meets a wall. They are found a polygon at a time. */
#pragma once

#include "navmesh/query/sample.h"
#include "navmesh/search/goal_region.h"
#include "search/nodes.h"

typedef struct wp_polygon_sites {
    size_t first; /* among the places */
    size_t count;
    bool has_feet; /* the border may pass through the polygon */
} wp_polygon_sites;

/* One thread at a time. A zeroed one may be destroyed. */
typedef struct wp_goal_candidates {
    const wp_goal_region *aim;
    /* It adds goals that no shortest path needs, so that every polygon that the border passes
     * through has one. */
    bool is_generous;
    wp_poly_points places;
    int64_t work; /* it adds what it does, in expansions */
    /* It has met a polygon over or under a target. The goals may then begin along a side, of which
     * only a few points are sites, so a way to them need not be the shortest. */
    bool has_passed_target;

    /* For goal_candidates.c. */
    WP_ARRAY(wp_curve) curves;
    WP_ARRAY(wp_polygon_sites) known;
    wp_nodes slots; /* a polygon's `parent` is its place in `known` */
} wp_goal_candidates;

/* Appends a polygon's sites to the places. WP_OVER_BUDGET if, in flight, the ranges of thousands of
 * targets all cross there. */
wp_status wp_goal_candidates_find(wp_goal_candidates *sites, uint32_t polygon,
                                  wp_polygon_sites *found);

/* The same, but only the first time. */
wp_status wp_goal_candidates_recall(wp_goal_candidates *sites, uint32_t polygon,
                                    wp_polygon_sites *found);

size_t wp_goal_candidates_held_bytes(const wp_goal_candidates *sites);

void wp_goal_candidates_destroy(wp_goal_candidates *sites);
