/* Passing in a corridor.
 *
 * Under plain PIBT, two agents who meet in a corridor push each other to and fro for ever. So a
 * push is first played out, as if they were alone. If it would get nowhere, and there is a fork
 * behind, the pusher backs away to that and draws the other after it. (Okumura, "Improving LaCAM
 * for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023.) */
#pragma once

#include "mapf/pibt.h"

/* The agent that this one should back away from instead of moving to `best`, or WP_NOBODY. */
wp_traveller wp_find_swap_partner(const wp_pibt *pibt, wp_traveller agent, wp_node best);
