/* A path's last straight stretch, to the goals or as near to them as it gets. All is in steps. */
#pragma once

#include "navmesh/search/goal_region.h"

typedef struct wp_foot_hunt {
    /* Set by the caller. */
    wp_poly_point from;
    uint32_t polygon;        /* the one that it must be in or beside, or WP_NONE for any */
    const wp_prices *prices; /* NULL if the cost is just the length; else the least counts as 1 */
    double cost;             /* that it must beat, and then its own */

    wp_poly_point foot;
    int64_t work; /* in expansions */
} wp_foot_hunt;

/* Looks for the cheapest foot that is in clear line. Returns whether it found one. */
bool wp_find_foot(const wp_goal_region *aim, wp_foot_hunt *hunt);

/* Where a partial path may end. */
typedef struct wp_approach {
    wp_poly_point place;
    double shortfall;
    double cost;
} wp_approach;

/* The way so far. */
typedef struct wp_stance {
    wp_poly_point place;
    double cost;
    double rate; /* of going on */
    double max_cost;
} wp_stance;

/* Replaces `best` with any place of the polygon, in clear line and within the budget, that is
 * nearer to being a goal, or as near and cheaper. Returns whether it did. In flight from several
 * targets it tries only the walls, and straight away from the nearest. */
bool wp_approach_within(const wp_goal_region *aim, const wp_stance *stance, uint32_t polygon,
                        wp_approach *best);
