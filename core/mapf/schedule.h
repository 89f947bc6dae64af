/* Who is at each node, and when. */
#pragma once

#include "mapf/fleet.h"

#define WP_FOR_EVER (UINT32_MAX >> 1)

/* An agent's ticks at one node. Between it and the stay before lies a gap, which may be empty. */
typedef struct wp_stay {
    uint32_t first;
    uint32_t last;
    wp_node next; /* where it goes then */
    wp_traveller agent;
    /* For sipp.c: the last search to reach the gap, and how early it did. */
    uint32_t arrival;
    uint64_t search;
} wp_stay;

/* In order. The last is by nobody, and begins at WP_FOR_EVER. */
typedef struct wp_timetable {
    WP_ARRAY(wp_stay) stays;
} wp_timetable;

/* Gives a node an empty timetable, unless it has one. */
wp_status wp_schedule_open(wp_mapf_graph *roads, wp_node node);

/* The itinerary must collide with none that is booked. */
wp_status wp_schedule_book(wp_mapf_graph *roads, wp_traveller agent, const wp_itinerary *itinerary);

void wp_schedule_cancel(wp_mapf_graph *roads, const wp_itinerary *itinerary);

/* The first stay that is not over before `tick`. */
static inline wp_stay *wp_timetable_find(const wp_timetable *timetable, uint32_t tick)
{
    wp_stay *stay = timetable->stays.items;
    for (size_t count = timetable->stays.count; count > 1; count -= count / 2) {
        stay += stay[count / 2 - 1].last < tick ? count / 2 : 0;
    }
    return stay;
}

/* NULL if nobody is there then. */
static inline const wp_stay *wp_schedule_at(const wp_mapf_graph *roads, wp_node node, uint32_t tick)
{
    const wp_timetable *timetable = wp_junction_at(roads, node)->timetable;
    const wp_stay *stay = timetable ? wp_timetable_find(timetable, tick) : NULL;
    return stay && stay->first <= tick ? stay : NULL;
}
