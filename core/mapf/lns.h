/* Large neighbourhood search (LNS) makes a plan cheaper, a few agents at a time.
 *
 * A round takes a delayed agent and some that are in its way, and replans that group one after
 * another, around all the other agents. It keeps the result unless that costs more. The size of the
 * group is drawn according to how much each size has lately gained. (Li, Chen, Harabor, Stuckey and
 * Koenig, "Anytime Multi-Agent Path Finding via Large Neighborhood Search", 2021.) */
#pragma once

#include "mapf/sipp.h"

enum {
    WP_GROUP_SIZES = 5, /* 1, 2, 4 and so on */
    WP_LARGEST_GROUP = 1 << (WP_GROUP_SIZES - 1)
};

/* Totals over the rounds of one group size. They decay with each such round. */
typedef struct wp_lns_tally {
    double rounds;
    double work;
    double gain;
} wp_lns_tally;

/* Set `fleet`, `itineraries` and `sipp.fleet`, and zero the rest. */
typedef struct wp_lns {
    wp_fleet *fleet;
    wp_itinerary *itineraries; /* always a whole plan; all are booked between rounds */
    wp_sipp sipp;
    uint64_t round_count;

    /* The current round. Between rounds `group_count` is 0. */
    wp_mapf_agent group[WP_LARGEST_GROUP];
    size_t group_count;
    wp_itinerary drafts[WP_LARGEST_GROUP];
    size_t draft_count;
    uint64_t slack; /* the total delay allowed to the members that have no draft yet */
    size_t size;

    wp_lns_tally tallies[WP_GROUP_SIZES];
} wp_lns;

/* Runs until a round ends, or the graph's work reaches `most_work`. Subtracts any gain from
 * `sum_of_costs`. Some agent must be delayed. */
wp_status wp_lns_step(wp_lns *lns, int64_t most_work, uint64_t *sum_of_costs);
