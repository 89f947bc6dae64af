/* The cheapest way between two cells through the subgoals. */
#pragma once

#include "index/subgoals/subgoal_connect.h"

/* For a search whose start has no clear canonical path to its goal. Sets its chain to the subgoals
 * on the way, and `cost`; or empties it, and sets INFINITY. The canonical path to the first is
 * clear from the start, and to the last from the goal. */
wp_status wp_route_by_subgoals(const wp_sweeps *sweeps, const wp_hubs *hubs, wp_search *search,
                               double *cost);
