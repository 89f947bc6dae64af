/* The reservation table: which agent is at each node, and when. */
#pragma once

#include "mapf/fleet.h"

#define WP_FOR_EVER (UINT32_MAX >> 1)

/* The ticks that an agent spends at one node. The gap between it and the stay before is a safe
 * interval, which may be empty. */
typedef struct wp_stay {
    uint32_t first;
    uint32_t last;
    wp_node next; /* the node that the agent moves to afterwards */
    wp_mapf_agent agent;
    /* For sipp.c: the earliest arrival in the gap, by the last search to reach it. */
    uint32_t arrival;
    uint64_t search;
} wp_stay;

/* A node's stays, in order of time. The last is a sentinel that begins at WP_FOR_EVER. */
typedef struct wp_timetable {
    WP_ARRAY(wp_stay) stays;
} wp_timetable;

/* Gives a node an empty timetable, unless it has one. */
wp_status wp_schedule_open(wp_mapf_graph *graph, wp_node node);

/* The itinerary must collide with none that is booked. */
wp_status wp_schedule_book(wp_mapf_graph *graph, wp_mapf_agent agent,
                           const wp_itinerary *itinerary);

void wp_schedule_cancel(wp_mapf_graph *graph, const wp_itinerary *itinerary);

/* The first stay that is not over before `tick`. */
static inline wp_stay *wp_timetable_find(const wp_timetable *timetable, uint32_t tick)
{
    wp_stay *stay = timetable->stays.items;
    for (size_t count = timetable->stays.count; count > 1; count -= count / 2) {
        stay += stay[count / 2 - 1].last < tick ? count / 2 : 0;
    }
    return stay;
}

/* The stay at a node at this tick, or NULL if no agent is there. */
static inline const wp_stay *wp_schedule_at(const wp_mapf_graph *graph, wp_node node, uint32_t tick)
{
    const wp_timetable *timetable = wp_mapf_node_at(graph, node)->timetable;
    const wp_stay *stay = timetable ? wp_timetable_find(timetable, tick) : NULL;
    return stay && stay->first <= tick ? stay : NULL;
}
