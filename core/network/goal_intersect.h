/* Where a straight line first meets the goals. */
#pragma once

#include "search/goals.h"

/* The least fraction of the segment from `a` to `b` at which a point is a goal, or within `slack`
 * of one; INFINITY if there is none. `a` must not be a goal. Targets that are terrains are
 * ignored. */
double wp_goals_meet(const wp_goals *goals, wp_point a, wp_point b, double slack);
