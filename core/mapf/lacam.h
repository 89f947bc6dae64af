/* A first plan, by a depth-first search of configurations: where all the agents are at one tick.
 *
 * A configuration has vastly many successors, so they are made one at a time, by PIBT. Each time
 * that the search comes back for another, it fixes other moves for the first few agents, until it
 * has tried all moves of all of them. So it is as quick as PIBT where that works, and where there
 * is no plan it can prove so. (Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent
 * Pathfinding", 2023.) */
#pragma once

#include "base/containers/list.h"
#include "mapf/pibt.h"

typedef struct wp_configuration wp_configuration;

typedef struct wp_lacam {
    wp_outcome outcome; /* WP_SEARCHING, WP_FOUND or WP_UNREACHABLE */
    uint64_t expanded;

    wp_fleet *fleet;
    wp_pibt pibt;
    wp_traveller *first_order;
    wp_list_node open; /* the first is expanded next */
    /* Those that have been met. After a restart, the array goes on with some to use again. */
    WP_ARRAY(wp_configuration *) all;
    size_t met_count;
    size_t most_met;
    WP_ARRAY(wp_configuration *) buckets;
    WP_ARRAY(const wp_configuration *) way; /* once it is found: from the start to the goal */
} wp_lacam;

/* The agents' starts must have been settled. When its configurations would take more than about
 * `most_bytes`, it forgets them and starts again. It must not be moved. */
wp_status wp_lacam_create(wp_lacam *lacam, wp_fleet *fleet, size_t most_bytes);

/* Begins another search, which will take other turns. */
wp_status wp_lacam_restart(wp_lacam *lacam);

/* Makes one successor, unless the roads' work first comes to `most_work`. */
wp_status wp_lacam_expand(wp_lacam *lacam, int64_t most_work);

/* The configuration in hand. NULL if there is none. */
const wp_node *wp_lacam_nodes(const wp_lacam *lacam);

/* Once a plan is found, gives an agent's part of it. */
wp_status wp_lacam_trace(const wp_lacam *lacam, size_t agent, wp_itinerary *itinerary);
