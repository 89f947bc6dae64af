/* LaCAM finds a first plan by a depth-first search of configurations. A configuration is the nodes
 * of all the agents at one tick.
 *
 * A configuration has vastly many successors, so PIBT makes them one at a time. Each time that the
 * search comes back for another, it constrains the first few agents to different moves, until it
 * has tried every move of every agent. So it is as quick as PIBT where PIBT works, and it can prove
 * that there is no plan. (Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent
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
    wp_mapf_agent *first_order;
    wp_list_node open; /* the first is expanded next */
    /* The first `met_count` are the explored configurations. Any others are left from before a
     * restart, to be reused. */
    WP_ARRAY(wp_configuration *) all;
    size_t met_count;
    size_t most_met;
    WP_ARRAY(wp_configuration *) buckets;
    WP_ARRAY(const wp_configuration *)
    solution; /* once found: from the start to the goal */
} wp_lacam;

/* The agents' starts must have been settled. When the configurations would take more than about
 * `most_bytes`, the search forgets them and restarts. `lacam` must not be moved. */
wp_status wp_lacam_create(wp_lacam *lacam, wp_fleet *fleet, size_t most_bytes);

/* Begins another search, which will make different random choices. */
wp_status wp_lacam_restart(wp_lacam *lacam);

/* Makes one successor, unless the graph's work reaches `most_work` first. */
wp_status wp_lacam_expand(wp_lacam *lacam, int64_t most_work);

/* The nodes of the configuration that is expanded next, or NULL if there is none. */
const wp_node *wp_lacam_nodes(const wp_lacam *lacam);

/* Once a plan is found, gives an agent's part of it. */
wp_status wp_lacam_trace(const wp_lacam *lacam, size_t agent, wp_itinerary *itinerary);
