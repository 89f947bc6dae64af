#include "mapf/schedule.h"

#include "base/assert.h"

wp_status wp_schedule_open(wp_mapf_graph *graph, wp_node node)
{
    wp_mapf_node *state = wp_mapf_node_at(graph, node);
    if (!state->timetable) {
        wp_timetable *made = wp_arena_zeroed(graph->arena, 1, sizeof *made);
        WP_TRY_ALLOC(made &&
                     WP_ARENA_PUSH(graph->arena, &made->stays,
                                   (wp_stay){WP_FOR_EVER, WP_FOR_EVER, WP_NO_NODE, WP_NOBODY}));
        state->timetable = made;
    }
    return WP_OK;
}

static wp_status insert(wp_mapf_graph *graph, wp_node node, wp_stay stay)
{
    WP_TRY(wp_schedule_open(graph, node));
    wp_timetable *timetable = wp_mapf_node_at(graph, node)->timetable;
    WP_TRY_ALLOC(WP_ARENA_RESERVE(graph->arena, &timetable->stays, 1));
    wp_stay *slot = wp_timetable_find(timetable, stay.first);
    WP_ASSERT(stay.last < slot->first);
    size_t later = timetable->stays.count++ - (size_t)(slot - timetable->stays.items);
    memmove(slot + 1, slot, later * sizeof *slot);
    *slot = stay;
    return WP_OK;
}

wp_status wp_schedule_book(wp_mapf_graph *graph, wp_mapf_agent agent, const wp_itinerary *itinerary)
{
    const wp_node *nodes = itinerary->items;
    uint32_t first = 0;
    for (uint32_t tick = 1; tick < itinerary->count; tick++) {
        if (nodes[tick] != nodes[first]) {
            WP_TRY(insert(graph, nodes[first], (wp_stay){first, tick - 1, nodes[tick], agent}));
            first = tick;
        }
    }
    graph->work += 1 + (int64_t)itinerary->count / 2;
    return insert(graph, nodes[first], (wp_stay){first, WP_FOR_EVER - 1, WP_NO_NODE, agent});
}

void wp_schedule_cancel(wp_mapf_graph *graph, const wp_itinerary *itinerary)
{
    const wp_node *nodes = itinerary->items;
    for (uint32_t tick = 0; tick < itinerary->count; tick++) {
        if (tick == 0 || nodes[tick] != nodes[tick - 1]) {
            wp_timetable *timetable = wp_mapf_node_at(graph, nodes[tick])->timetable;
            wp_stay *slot = wp_timetable_find(timetable, tick);
            WP_ASSERT(slot->first == tick);
            size_t later = --timetable->stays.count - (size_t)(slot - timetable->stays.items);
            memmove(slot, slot + 1, later * sizeof *slot);
        }
    }
    graph->work += 1 + (int64_t)itinerary->count / 2;
}
