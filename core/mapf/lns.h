/* Makes a plan cheaper, a few agents at a time.
 *
 * A round takes an agent who is late and some who are in its way, and plans them anew one after
 * another, past all the rest. It keeps the result unless that is dearer. The size of the group is
 * drawn by how well each size has lately paid. (Li, Chen, Harabor, Stuckey and Koenig, "Anytime
 * Multi-Agent Path Finding via Large Neighborhood Search", 2021.) */
#pragma once

#include "mapf/sipp.h"

enum {
    WP_GROUP_SIZES = 5, /* 1, 2, 4 and so on */
    WP_LARGEST_GROUP = 1 << (WP_GROUP_SIZES - 1)
};

/* Of the rounds of one size. It fades with each. */
typedef struct wp_yield {
    double rounds;
    double work;
    double gain;
} wp_yield;

/* Start it zeroed but for the first three, and the fleet of `sipp`. */
typedef struct wp_improver {
    wp_fleet *fleet;
    wp_itinerary *itineraries; /* all booked between rounds, and at any time a whole plan */
    wp_sipp sipp;
    uint64_t round_count;

    /* Of the round in hand, if its group has any members. */
    wp_traveller group[WP_LARGEST_GROUP];
    size_t group_count;
    wp_itinerary drafts[WP_LARGEST_GROUP];
    size_t draft_count;
    uint64_t slack; /* the delay that those without a draft may have in all */
    size_t size;

    wp_yield tallies[WP_GROUP_SIZES];
} wp_improver;

/* Goes on until a round ends, or the roads' work comes to `most_work`. It takes what it has gained
 * off `sum_of_costs`. Some agent must be late. */
wp_status wp_improver_step(wp_improver *improver, int64_t most_work, uint64_t *sum_of_costs);
