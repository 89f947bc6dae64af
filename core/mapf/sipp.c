#include "mapf/sipp.h"

enum {
    /* A search that floods is seldom one that succeeds, so it is given up after so many visits. */
    VISITS_A_TICK = 40,
    SPARE_VISITS = 2000,
    /* Of so many searches, all but one overestimate by an eighth, which spares most of the work. */
    SEARCHES_AN_EXACT = 4
};

typedef struct wp_visit {
    const wp_stay *gap; /* the stay that ends it */
    wp_node node;
    uint32_t tick;
    uint32_t parent;
} visit;

/* `rest` is the least that it can still take. */
static wp_status reach(wp_sipp *sipp, wp_stay *gap, visit own, uint32_t rest)
{
    if (gap->search == sipp->serial && gap->arrival <= own.tick) {
        return WP_OK;
    }
    gap->search = sipp->serial;
    gap->arrival = own.tick;
    own.gap = gap;
    wp_arena *arena = sipp->fleet->roads.arena;
    WP_TRY_ALLOC(WP_SCRATCH_RESERVE(arena, &sipp->open, 1 + WP_HEAP_WAYS) &&
                 WP_SCRATCH_PUSH(arena, &sipp->visits, own));
    rest += sipp->serial % SEARCHES_AN_EXACT == 0 ? 0 : rest / 8;
    uint64_t end = own.tick + rest > sipp->earliest ? own.tick + rest : sipp->earliest;
    uint64_t luck = wp_random_bits(&sipp->fleet->random) >> 32;
    wp_heap_push(&sipp->open,
                 (wp_heap_key)(end << 32 | rest) << 64 | luck << 32 | (sipp->visits.count - 1));
    return WP_OK;
}

wp_status wp_sipp_start(wp_sipp *sipp, wp_traveller agent, uint32_t latest)
{
    wp_mapf_graph *roads = &sipp->fleet->roads;
    const wp_rra_star *guide = sipp->guide = &sipp->fleet->guides[agent];
    WP_TRY(wp_schedule_open(roads, guide->start));
    WP_TRY(wp_schedule_open(roads, guide->goal));
    const wp_timetable *at_goal = wp_junction_at(roads, guide->goal)->timetable;
    size_t count = at_goal->stays.count;
    sipp->earliest = count > 1 ? at_goal->stays.items[count - 2].last + 1 : 0;
    sipp->latest = latest;
    sipp->most_visits =
        SPARE_VISITS + VISITS_A_TICK * (size_t)wp_fleet_least_cost(sipp->fleet, agent);
    sipp->serial++;
    sipp->open.count = sipp->visits.count = 0;
    sipp->outcome = sipp->earliest <= latest ? WP_SEARCHING : WP_UNREACHABLE;
    return reach(sipp, wp_junction_at(roads, guide->start)->timetable->stays.items,
                 (visit){.node = guide->start}, wp_fleet_least_cost(sipp->fleet, agent));
}

static bool has_move(const wp_mapf_graph *roads, wp_node from, wp_node to, uint32_t arrival)
{
    const wp_stay *stay = wp_schedule_at(roads, from, arrival - 1);
    return stay && stay->last == arrival - 1 && stay->next == to;
}

static bool is_crossed(const wp_mapf_graph *roads, wp_node from, wp_node to, uint32_t arrival)
{
    wp_node sides[2];
    return wp_mapf_graph_find_crossing(roads, from, to, sides) &&
           (has_move(roads, sides[0], sides[1], arrival) ||
            has_move(roads, sides[1], sides[0], arrival));
}

/* Reaches each gap of a neighbour that there is time to move to. */
static wp_status reach_gaps(wp_sipp *sipp, uint32_t parent, wp_node node)
{
    wp_mapf_graph *roads = &sipp->fleet->roads;
    visit from = sipp->visits.items[parent];
    uint32_t rest = wp_rra_star_least_ticks(sipp->guide, roads, node);
    if (from.tick + 1 + rest > sipp->latest) {
        return WP_OK;
    }
    uint32_t last = from.gap->first < sipp->latest - rest ? from.gap->first : sipp->latest - rest;
    WP_TRY(wp_schedule_open(roads, node));
    const wp_timetable *timetable = wp_junction_at(roads, node)->timetable;
    uint32_t tick = from.tick + 1;
    for (wp_stay *gap = wp_timetable_find(timetable, tick); tick <= last; tick = gap++->last + 1) {
        bool is_swap =
            gap > timetable->stays.items && gap[-1].last == tick - 1 && gap[-1].next == from.node;
        while (tick < gap->first && tick <= last && is_crossed(roads, from.node, node, tick)) {
            tick++;
        }
        if (!is_swap && tick < gap->first && tick <= last) {
            WP_TRY(reach(sipp, gap, (visit){NULL, node, tick, parent}, rest));
        }
    }
    return WP_OK;
}

wp_status wp_sipp_step(wp_sipp *sipp, int64_t most_work)
{
    wp_mapf_graph *roads = &sipp->fleet->roads;
    while (sipp->outcome == WP_SEARCHING && roads->work < most_work) {
        if (sipp->open.count == 0 || sipp->visits.count > sipp->most_visits) {
            sipp->outcome = WP_UNREACHABLE;
            break;
        }
        sipp->last_visit = (uint32_t)wp_heap_pop(&sipp->open);
        visit own = sipp->visits.items[sipp->last_visit];
        if (own.gap->arrival < own.tick) {
            continue;
        }
        if (own.node == sipp->guide->goal && own.gap->first == WP_FOR_EVER) {
            sipp->outcome = WP_FOUND;
            break;
        }
        WP_TRY(wp_mapf_graph_explore(roads, own.node));
        const wp_ways *ways = wp_ways_from(roads, own.node);
        for (uint32_t i = 0; i < ways->count; i++) {
            WP_TRY(reach_gaps(sipp, sipp->last_visit, ways->nodes[i]));
        }
        roads->work += 1 + ways->count / 2;
    }
    return WP_OK;
}

wp_status wp_sipp_trace(const wp_sipp *sipp, wp_itinerary *itinerary)
{
    const visit *own = &sipp->visits.items[sipp->last_visit];
    itinerary->count = 0;
    WP_TRY_ALLOC(WP_SCRATCH_RESERVE(sipp->fleet->roads.arena, itinerary, own->tick + 1));
    itinerary->count = own->tick + 1;
    for (size_t tick = itinerary->count; tick-- > 0;) {
        own = own->tick > tick ? &sipp->visits.items[own->parent] : own;
        itinerary->items[tick] = own->node;
    }
    return WP_OK;
}
