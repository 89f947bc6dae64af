/* The swap operation, which lets agents pass in a corridor.
 *
 * Under plain PIBT, two agents that meet in a corridor push each other to and fro for ever. So a
 * push is first simulated, as if the two were alone. If it would get nowhere, and there is a fork
 * behind, the pusher backs away to the fork and pulls the other agent after it. (Okumura,
 * "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023.) */
#pragma once

#include "mapf/pibt.h"

/* The agent that this one should back away from instead of moving to `best`, or WP_NOBODY. */
wp_mapf_agent wp_find_swap_partner(const wp_pibt *pibt, wp_mapf_agent agent, wp_node best);
