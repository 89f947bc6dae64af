/* The heuristics, for spaces whose moves may go in any direction. */
#pragma once

#include "search/path.h"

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

/* Whether it is never longer than the straight line. */
static inline bool wp_estimate_is_consistent(wp_heuristic heuristic)
{
    return heuristic != WP_HEURISTIC_OCTILE && heuristic != WP_HEURISTIC_MANHATTAN;
}
