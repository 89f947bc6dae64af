/* How far a point may have strayed since it was given out.
 *
 * Game engines keep float32 and often send three decimals, so a point that was on the edge of the
 * ground comes back just off it. A point that is within this allowance of the ground is on it. */
#pragma once

#include "geometry/point.h"

/* For a point of a map with these bounds. It is little more than a hundredth of the map's side at
 * the very most, which only a small map far from the origin comes to. */
double wp_rounding_allowance(const wp_box *bounds, wp_point point);

enum {
    WP_WAYS_TO_ROUND = 6
};

/* To a float or not; and then to three decimals, to the nearest or towards 0, or not. */
wp_point wp_round_point(wp_point point, int way);
