/* One tick for all agents, by priority inheritance with backtracking.
 *
 * In order of priority, each agent claims the best node that is not claimed. Whoever stands there
 * must move at once, and if it cannot, the first tries its next best. (Okumura, Machida, Défago and
 * Tamura, 2022.) Of equally good nodes it takes one that hinders its neighbours least. (Okumura and
 * Nagai, 2025.) */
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

/* Puts the agents on nodes that their guides have settled. It borrows those until wp_pibt_end. */
void wp_pibt_begin(wp_pibt *pibt, const wp_node *from);

/* Fixes an agent's move. False if that collides with one that is fixed already. */
bool wp_pibt_fix(wp_pibt *pibt, wp_traveller agent, wp_node to);

/* Chooses the other moves, and sets `is_found` if there is one for each. */
wp_status wp_pibt_choose(wp_pibt *pibt, const wp_traveller *order, bool *is_found);

/* Takes the agents off the roads. It leaves `to` as it is. */
void wp_pibt_end(wp_pibt *pibt);
