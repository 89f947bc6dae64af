/* Safe interval path planning (SIPP): a quick path for one agent around all the booked agents.
 *
 * It is A* over the gaps in the nodes' timetables, which are the safe intervals. Arriving in a gap
 * earlier is never worse, so each gap is a single state however long it is. (Phillips and
 * Likhachev, "SIPP: Safe Interval Path Planning for Dynamic Environments", 2011.) */
#pragma once

#include "base/containers/heap.h"
#include "mapf/schedule.h"

/* Start it zeroed but for the fleet. */
typedef struct wp_sipp {
    wp_fleet *fleet;
    wp_outcome outcome; /* WP_SEARCHING, WP_FOUND or, if it gives up, WP_UNREACHABLE */

    const wp_rra_star *heuristic;
    uint64_t serial;
    uint32_t earliest; /* when the goal is free for good */
    uint32_t latest;
    wp_heap open; /* in the arena */
    WP_ARRAY(struct wp_visit) visits;
    size_t most_visits;
    uint32_t last_visit;
} wp_sipp;

/* For an agent who is not booked, and must arrive by the tick `latest`. No booking may change
 * during the search. */
wp_status wp_sipp_start(wp_sipp *sipp, wp_mapf_agent agent, uint32_t latest);

/* Searches until there is an outcome, or the graph's work reaches `most_work`. */
wp_status wp_sipp_step(wp_sipp *sipp, int64_t most_work);

wp_status wp_sipp_trace(const wp_sipp *sipp, wp_itinerary *itinerary);
