#include "mapf/schedule.h"

wp_status wp_schedule_open(wp_mapf_graph *roads, wp_node node)
{
    wp_junction *junction = wp_junction_at(roads, node);
    if (!junction->timetable) {
        wp_timetable *made = wp_scratch_zeroed(roads->arena, 1, sizeof *made);
        WP_TRY_ALLOC(made &&
                     WP_SCRATCH_PUSH(roads->arena, &made->stays,
                                     (wp_stay){WP_FOR_EVER, WP_FOR_EVER, WP_NO_NODE, WP_NOBODY}));
        junction->timetable = made;
    }
    return WP_OK;
}

static wp_status insert(wp_mapf_graph *roads, wp_node node, wp_stay stay)
{
    WP_TRY(wp_schedule_open(roads, node));
    wp_timetable *timetable = wp_junction_at(roads, node)->timetable;
    WP_TRY_ALLOC(WP_SCRATCH_RESERVE(roads->arena, &timetable->stays, 1));
    wp_stay *place = wp_timetable_find(timetable, stay.first);
    size_t later = timetable->stays.count++ - (size_t)(place - timetable->stays.items);
    memmove(place + 1, place, later * sizeof *place);
    *place = stay;
    return WP_OK;
}

wp_status wp_schedule_book(wp_mapf_graph *roads, wp_traveller agent, const wp_itinerary *itinerary)
{
    const wp_node *nodes = itinerary->items;
    uint32_t first = 0;
    for (uint32_t tick = 1; tick < itinerary->count; tick++) {
        if (nodes[tick] != nodes[first]) {
            WP_TRY(insert(roads, nodes[first], (wp_stay){first, tick - 1, nodes[tick], agent}));
            first = tick;
        }
    }
    roads->work += 1 + (int64_t)itinerary->count / 2;
    return insert(roads, nodes[first], (wp_stay){first, WP_FOR_EVER - 1, WP_NO_NODE, agent});
}

void wp_schedule_cancel(wp_mapf_graph *roads, const wp_itinerary *itinerary)
{
    const wp_node *nodes = itinerary->items;
    for (uint32_t tick = 0; tick < itinerary->count; tick++) {
        if (tick == 0 || nodes[tick] != nodes[tick - 1]) {
            wp_timetable *timetable = wp_junction_at(roads, nodes[tick])->timetable;
            wp_stay *place = wp_timetable_find(timetable, tick);
            size_t later = --timetable->stays.count - (size_t)(place - timetable->stays.items);
            memmove(place, place + 1, later * sizeof *place);
        }
    }
    roads->work += 1 + (int64_t)itinerary->count / 2;
}
