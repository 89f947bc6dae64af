/* PIBT, priority inheritance with backtracking, moves all the agents by one tick.
 *
 * In order of priority, each agent claims the best node that is not claimed. Any agent that stands
 * there must move at once, and if it cannot, the first agent tries its next best node. (Okumura,
 * Machida, Défago and Tamura, 2022.) Among equally good nodes, an agent takes the one that hinders
 * its neighbours least. (Okumura and Nagai, 2025.) */
#pragma once

#include "mapf/fleet.h"

typedef struct wp_pibt {
    wp_fleet *fleet;
    const wp_node *from;
    wp_node *to; /* WP_NO_NODE for those who have yet to choose */
    struct wp_pibt_call *calls;
    size_t depth;
    wp_keyed_list choices; /* of the calls in progress */
} wp_pibt;

wp_status wp_pibt_create(wp_pibt *pibt, wp_fleet *fleet);

/* Puts the agents on nodes that their heuristics have settled. `from` is borrowed until
 * wp_pibt_end. */
void wp_pibt_begin(wp_pibt *pibt, const wp_node *from);

/* Fixes an agent's move. False if that collides with one that is fixed already. */
bool wp_pibt_fix(wp_pibt *pibt, wp_mapf_agent agent, wp_node to);

/* Chooses the other moves, and sets `is_found` if there is one for each. */
wp_status wp_pibt_choose(wp_pibt *pibt, const wp_mapf_agent *order, bool *is_found);

/* Takes the agents off the graph. It leaves `to` as it is. */
void wp_pibt_end(wp_pibt *pibt);
