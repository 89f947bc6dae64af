/* The heuristics, for spaces whose moves may go in any direction. */
#pragma once

#include "search/goals.h"

/* The estimated length of the way between two points. */
static inline double wp_estimate(wp_heuristic heuristic, wp_point a, wp_point b)
{
    double longer = wp_max(fabs(a.x - b.x), fabs(a.y - b.y));
    double shorter = wp_min(fabs(a.x - b.x), fabs(a.y - b.y));
    switch (heuristic) {
    case WP_HEURISTIC_OCTILE:
        return longer + (WP_SQRT2 - 1) * shorter;
    case WP_HEURISTIC_MANHATTAN:
        return longer + shorter;
    case WP_HEURISTIC_CHEBYSHEV:
        return longer;
    case WP_HEURISTIC_ZERO:
        return 0;
    default:
        return wp_distance(a, b);
    }
}

/* Whether the heuristic never exceeds the straight distance. */
static inline bool wp_estimate_is_consistent(wp_heuristic heuristic)
{
    return heuristic != WP_HEURISTIC_OCTILE && heuristic != WP_HEURISTIC_MANHATTAN;
}

/* A point's shortfall from the goals, as the heuristic measures it along the line to the nearest
 * target. That line jumps from one target to another, so the Chebyshev heuristic stays
 * consistent by assuming the most favourable direction. */
static inline double wp_estimate_goals(wp_heuristic heuristic, const wp_goals *goals,
                                       wp_point point)
{
    size_t target = 0;
    double distance = wp_goals_distance(goals, point, &target);
    if (isinf(distance) || heuristic == WP_HEURISTIC_ZERO) {
        return 0;
    }
    double stretch = heuristic == WP_HEURISTIC_CHEBYSHEV ? 1 / WP_SQRT2 : 1;
    if (!wp_estimate_is_consistent(heuristic) && distance > 0) {
        wp_point nearest = wp_shape_nearest(&goals->targets[target].shape, point);
        stretch = wp_estimate(heuristic, point, nearest) / distance;
    }
    return stretch * wp_goals_shortfall(goals, distance);
}
