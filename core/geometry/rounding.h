/* How far a client's rounding may have moved a point.
 *
 * Game engines keep float32 and often send three decimals, so a point that was on the edge of the
 * ground comes back just off it. A point within this allowance of the ground counts as on it. */
#pragma once

#include "geometry/point.h"

/* The allowance for a point of a map with these bounds. It is never much more than a hundredth of
 * the map's side, and only a small map far from the origin comes near that. */
double wp_rounding_allowance(const wp_box *bounds, wp_point point);

enum {
    WP_WAYS_TO_ROUND = 6
};

/* Rounds a point as a client might. An odd `way` first rounds it to float32. Ways 2 and 3 then
 * round to three decimals, and ways 4 and 5 truncate to them. */
wp_point wp_round_point(wp_point point, int way);
