/* Where a straight line first meets the goals. */
#pragma once

#include "search/goals.h"

/* The least share of the way from `a` to `b` that is a goal, or within `slack` of being one;
 * INFINITY if none is. `a` is no goal. Targets that are terrains are passed over. */
double wp_goals_meet(const wp_goals *goals, wp_point a, wp_point b, double slack);
