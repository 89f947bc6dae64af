/* Some cheapest path leaves the start for one of its jumps. From the goal, the canonical path to
 * that jump is either clear, or passes a jump of the goal's, and then the labels know the rest.
 *
 * Reading labels takes most of the time. So a good way is found first, by a few jumps, and then
 * only those jumps are read that could beat it if there were no more walls. */
#include "index/subgoals/subgoal_route.h"

enum {
    LEADERS = 2,     /* the jumps of each end that are tried first */
    NEAR_STEPS = 64, /* ends this near are first looked for within a slight detour */
    SLIGHT_STEPS = 8,
};

/* What is cheaper by less than this share is a tie, whose sums were rounded otherwise. */
#define TIE (1 + 1e-12)

typedef struct routing {
    const wp_sweeps *sweeps;
    const wp_hubs *hubs;
    wp_search *search;
    wp_subgoal_connection ends[2]; /* by wp_direction */
    double *promises[2];           /* for each jump, the least that a way by it could cost */
} routing;

static void look(routing *route, wp_direction side, bool is_ahead, double bound)
{
    const wp_subgoals *subgoals = route->sweeps->subgoals;
    wp_subgoal_connection *end = &route->ends[side];
    size_t first = end->jumps.count = is_ahead ? 0 : end->jumps.count;
    end->bound = bound;
    (is_ahead ? wp_sweeps_look_ahead : wp_sweeps_look_around)(route->sweeps, end);
    route->search->expanded += end->jumps.count - first;
    for (size_t i = first; i < end->jumps.count; i++) {
        wp_edge jump = end->jumps.joins[i];
        route->promises[side][i] =
            jump.cost + wp_measure_sides(&subgoals->metric, wp_subgoal_cell(subgoals, jump.node),
                                         end->toward, false);
    }
}

/* Drops the jumps from `first` on that cannot beat `cost`. Returns how many are left. */
static size_t keep_promising(routing *route, wp_direction side, size_t first, double cost)
{
    wp_joining *jumps = &route->ends[side].jumps;
    double *promises = route->promises[side];
    size_t kept = first;
    for (size_t i = first; i < jumps->count; i++) {
        jumps->joins[kept] = jumps->joins[i];
        promises[kept] = promises[i];
        kept += promises[i] * TIE < cost;
    }
    return jumps->count = kept;
}

/* Puts the most promising jumps first: of equals, the furthest. Returns how many it chose. */
static size_t choose_leaders(routing *route, wp_direction side)
{
    wp_joining *jumps = &route->ends[side].jumps;
    double *promises = route->promises[side];
    size_t count = 0;
    for (; count < LEADERS && count < jumps->count; count++) {
        size_t best = count;
        double least = INFINITY;
        for (size_t i = count; i < jumps->count; i++) {
            double rank = promises[i] - 1e-3 * jumps->joins[i].cost;
            best = rank < least ? i : best;
            least = wp_min(rank, least);
        }
        wp_edge jump = jumps->joins[best];
        double promise = promises[best];
        jumps->joins[best] = jumps->joins[count];
        promises[best] = promises[count];
        jumps->joins[count] = jump;
        promises[count] = promise;
    }
    return count;
}

/* The start's best jump that the goal sees, if it lowers `cost`; or else WP_NO_NODE. */
static wp_node find_shared(const routing *route, double *cost)
{
    const wp_subgoals *subgoals = route->sweeps->subgoals;
    const wp_joining *jumps = &route->ends[WP_FORWARD].jumps;
    wp_node shared = WP_NO_NODE;
    for (size_t i = 0; i < jumps->count; i++) {
        wp_node node = jumps->joins[i].node;
        if (route->promises[WP_FORWARD][i] < *cost &&
            wp_subgoal_connection_sees(&route->ends[WP_BACKWARD], subgoals,
                                       wp_subgoal_cell(subgoals, node))) {
            *cost = route->promises[WP_FORWARD][i];
            shared = node;
        }
    }
    return shared;
}

/* Finds some way, if it can: the cheapest, if that is within `bound` or no sweep is cut. */
static wp_status route_within(routing *route, double bound, double *cost)
{
    wp_search *search = route->search;
    wp_joining *jumps[] = {&route->ends[WP_FORWARD].jumps, &route->ends[WP_BACKWARD].jumps};
    *cost = INFINITY;
    look(route, WP_FORWARD, true, bound);
    look(route, WP_BACKWARD, true, bound);
    wp_hub_query query = {{jumps[0]->joins, jumps[1]->joins}, {0, 0}, INFINITY};
    if (jumps[0]->count + jumps[1]->count > 4 * (size_t)LEADERS) {
        query.counts[WP_FORWARD] = choose_leaders(route, WP_FORWARD);
        query.counts[WP_BACKWARD] = choose_leaders(route, WP_BACKWARD);
        WP_TRY(wp_hubs_measure(route->hubs, &query, search));
    }
    look(route, WP_FORWARD, false, wp_min(query.cost, bound));
    look(route, WP_BACKWARD, false, wp_min(query.cost, bound));
    wp_node shared = find_shared(route, cost);
    for (size_t side = 0; side < 2; side++) {
        query.counts[side] = keep_promising(route, (wp_direction)side, query.counts[side],
                                            wp_min(query.cost, *cost));
    }
    query.cost = *cost;
    WP_TRY(wp_hubs_find(route->hubs, &query, search));
    *cost = query.cost;
    WP_TRY_ALLOC(search->chain.count > 0 || shared == WP_NO_NODE ||
                 WP_PUSH(&search->chain, shared));
    return WP_OK;
}

wp_status wp_route_by_subgoals(const wp_sweeps *sweeps, const wp_hubs *hubs, wp_search *search,
                               double *cost)
{
    const wp_subgoals *subgoals = sweeps->subgoals;
    size_t most = subgoals->most_joins;
    wp_edge *jumps = wp_arena_allocate(&search->arena, 2 * most, sizeof *jumps);
    double *promises = wp_arena_allocate(&search->arena, 2 * most, sizeof *promises);
    WP_TRY_ALLOC(jumps && promises);
    wp_cell from = wp_cell_at(&subgoals->grid->cells.layout, search->start.index);
    wp_cell to = wp_cell_at(&subgoals->grid->cells.layout, search->goal.index);
    routing route = {sweeps,
                     hubs,
                     search,
                     {{{from, jumps}, to}, {{to, jumps + most}, from}},
                     {promises, promises + most}};
    double step = subgoals->metric.long_rates[0];
    double straight = wp_measure_sides(&subgoals->metric, from, to, false);
    double bound = straight <= NEAR_STEPS * step ? straight + SLIGHT_STEPS * step : INFINITY;
    WP_TRY(route_within(&route, bound, cost));
    bool is_sure = *cost <= bound || !(route.ends[0].is_cut || route.ends[1].is_cut);
    return is_sure ? WP_OK : route_within(&route, wp_cost_ceiling(*cost), cost);
}
