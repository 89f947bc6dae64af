/* The cheapest path between two cells through the subgoal graph. */
#pragma once

#include "index/subgoals/subgoal_connect.h"

/* The search's start must have no clear canonical path to its goal. Sets the search's chain to the
 * subgoals on the path, and sets `cost`. If there is no path, the chain is empty and the cost
 * INFINITY. The canonical paths from the start to the first subgoal, and from the goal to the last,
 * are clear. */
wp_status wp_route_by_subgoals(const wp_sweeps *sweeps, const wp_hubs *hubs, wp_search *search,
                               double *cost);
