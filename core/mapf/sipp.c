#include "mapf/sipp.h"

#include "base/assert.h"

enum {
    /* A search that spreads widely seldom succeeds, so these limit its visits. */
    VISITS_PER_TICK = 40,
    SPARE_VISITS = 2000,
    /* One search in this many is exact. The others are weighted A*, and overestimate by an eighth,
     * which saves most of the work. */
    SEARCHES_PER_EXACT = 4
};

typedef struct wp_visit {
    const wp_stay *gap; /* the stay that ends the safe interval */
    wp_node node;
    uint32_t tick;
    uint32_t parent;
} visit;

/* Opens a safe interval. `remaining` is a lower bound on the ticks from there to the goal. */
static wp_status reach(wp_sipp *sipp, wp_stay *gap, visit state, uint32_t remaining)
{
    if (gap->search == sipp->serial && gap->arrival <= state.tick) {
        return WP_OK;
    }
    gap->search = sipp->serial;
    gap->arrival = state.tick;
    state.gap = gap;
    wp_arena *arena = sipp->fleet->graph.arena;
    WP_TRY_ALLOC(WP_ARENA_RESERVE(arena, &sipp->open, 1 + WP_HEAP_WAYS) &&
                 WP_ARENA_PUSH(arena, &sipp->visits, state));
    remaining += sipp->serial % SEARCHES_PER_EXACT == 0 ? 0 : remaining / 8;
    uint64_t end =
        state.tick + remaining > sipp->earliest ? state.tick + remaining : sipp->earliest;
    uint64_t tie_breaker = wp_random_bits(&sipp->fleet->random) >> 32;
    wp_heap_push(&sipp->open, (wp_heap_key)(end << 32 | remaining) << 64 | tie_breaker << 32 |
                                  (sipp->visits.count - 1));
    return WP_OK;
}

wp_status wp_sipp_start(wp_sipp *sipp, wp_mapf_agent agent, uint32_t latest)
{
    wp_mapf_graph *graph = &sipp->fleet->graph;
    const wp_rra_star *heuristic = sipp->heuristic = &sipp->fleet->heuristics[agent];
    WP_TRY(wp_schedule_open(graph, heuristic->start));
    WP_TRY(wp_schedule_open(graph, heuristic->goal));
    const wp_timetable *at_goal = wp_mapf_node_at(graph, heuristic->goal)->timetable;
    size_t count = at_goal->stays.count;
    sipp->earliest = count > 1 ? at_goal->stays.items[count - 2].last + 1 : 0;
    sipp->latest = latest;
    sipp->most_visits =
        SPARE_VISITS + VISITS_PER_TICK * (size_t)wp_fleet_least_cost(sipp->fleet, agent);
    sipp->serial++;
    sipp->open.count = sipp->visits.count = 0;
    sipp->outcome = sipp->earliest <= latest ? WP_SEARCHING : WP_UNREACHABLE;
    return reach(sipp, wp_mapf_node_at(graph, heuristic->start)->timetable->stays.items,
                 (visit){.node = heuristic->start}, wp_fleet_least_cost(sipp->fleet, agent));
}

static bool has_move(const wp_mapf_graph *graph, wp_node from, wp_node to, uint32_t arrival)
{
    const wp_stay *stay = wp_schedule_at(graph, from, arrival - 1);
    return stay && stay->last == arrival - 1 && stay->next == to;
}

static bool is_crossed(const wp_mapf_graph *graph, wp_node from, wp_node to, uint32_t arrival)
{
    wp_node sides[2];
    return wp_mapf_graph_find_crossing(graph, from, to, sides) &&
           (has_move(graph, sides[0], sides[1], arrival) ||
            has_move(graph, sides[1], sides[0], arrival));
}

/* Reaches each gap of a neighbour that there is time to move to. */
static wp_status reach_gaps(wp_sipp *sipp, uint32_t parent, wp_node node)
{
    wp_mapf_graph *graph = &sipp->fleet->graph;
    visit from = sipp->visits.items[parent];
    uint32_t remaining = wp_rra_star_least_ticks(sipp->heuristic, graph, node);
    if (from.tick + 1 + remaining > sipp->latest) {
        return WP_OK;
    }
    uint32_t last =
        from.gap->first < sipp->latest - remaining ? from.gap->first : sipp->latest - remaining;
    WP_TRY(wp_schedule_open(graph, node));
    const wp_timetable *timetable = wp_mapf_node_at(graph, node)->timetable;
    uint32_t tick = from.tick + 1;
    for (wp_stay *gap = wp_timetable_find(timetable, tick); tick <= last; tick = gap++->last + 1) {
        bool is_swap =
            gap > timetable->stays.items && gap[-1].last == tick - 1 && gap[-1].next == from.node;
        while (tick < gap->first && tick <= last && is_crossed(graph, from.node, node, tick)) {
            tick++;
        }
        if (!is_swap && tick < gap->first && tick <= last) {
            WP_TRY(reach(sipp, gap, (visit){NULL, node, tick, parent}, remaining));
        }
    }
    return WP_OK;
}

wp_status wp_sipp_step(wp_sipp *sipp, int64_t most_work)
{
    wp_mapf_graph *graph = &sipp->fleet->graph;
    while (sipp->outcome == WP_SEARCHING && graph->work < most_work) {
        if (sipp->open.count == 0 || sipp->visits.count > sipp->most_visits) {
            sipp->outcome = WP_UNREACHABLE;
            break;
        }
        sipp->last_visit = (uint32_t)wp_heap_pop(&sipp->open);
        visit state = sipp->visits.items[sipp->last_visit];
        if (state.gap->arrival < state.tick) {
            continue;
        }
        if (state.node == sipp->heuristic->goal && state.gap->first == WP_FOR_EVER) {
            sipp->outcome = WP_FOUND;
            break;
        }
        WP_TRY(wp_mapf_graph_explore(graph, state.node));
        const wp_neighbours *adjacent = wp_successors_of(graph, state.node);
        for (uint32_t i = 0; i < adjacent->count; i++) {
            WP_TRY(reach_gaps(sipp, sipp->last_visit, adjacent->nodes[i]));
        }
        graph->work += 1 + adjacent->count / 2;
    }
    return WP_OK;
}

wp_status wp_sipp_trace(const wp_sipp *sipp, wp_itinerary *itinerary)
{
    WP_ASSERT(sipp->outcome == WP_FOUND);
    const visit *state = &sipp->visits.items[sipp->last_visit];
    itinerary->count = 0;
    WP_TRY_ALLOC(WP_ARENA_RESERVE(sipp->fleet->graph.arena, itinerary, state->tick + 1));
    itinerary->count = state->tick + 1;
    for (size_t tick = itinerary->count; tick-- > 0;) {
        state = state->tick > tick ? &sipp->visits.items[state->parent] : state;
        itinerary->items[tick] = state->node;
    }
    return WP_OK;
}
