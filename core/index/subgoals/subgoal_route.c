/* Some cheapest path goes from the start to one of its jump points. The canonical path from the
 * goal to that jump point is either clear, or passes through a jump point of the goal, and then the
 * hub labels give the cost between the two.
 *
 * Reading labels takes most of the time. So a good path is found first, from a few jump points, and
 * then a label is read only if its jump point's lower bound could beat that path. */
#include "index/subgoals/subgoal_route.h"

#include "base/assert.h"

enum {
    LEADERS = 2,     /* how many jump points of each end are tried first */
    NEAR_STEPS = 64, /* ends this near are first tried with a detour of at most DETOUR_STEPS */
    DETOUR_STEPS = 8,
};

/* Costs that differ by less than this factor are equal sums that were rounded differently. */
#define TIE (1 + 1e-12)

typedef struct routing {
    const wp_sweeps *sweeps;
    const wp_hubs *hubs;
    wp_search *search;
    wp_subgoal_connection ends[2]; /* by wp_direction */
    double *lower_bounds[2];       /* for each jump point, the least cost of a path through it */
} routing;

static void connect_end(routing *route, wp_direction side, bool is_ahead, double bound)
{
    const wp_subgoals *subgoals = route->sweeps->subgoals;
    wp_subgoal_connection *end = &route->ends[side];
    size_t first = end->jumps.count = is_ahead ? 0 : end->jumps.count;
    end->bound = bound;
    (is_ahead ? wp_sweeps_look_ahead : wp_sweeps_look_around)(route->sweeps, end);
    route->search->expanded += end->jumps.count - first;
    for (size_t i = first; i < end->jumps.count; i++) {
        wp_edge jump = end->jumps.joins[i];
        route->lower_bounds[side][i] =
            jump.cost + wp_measure_sides(&subgoals->metric, wp_subgoal_cell(subgoals, jump.node),
                                         end->toward, false);
    }
}

/* Drops the jump points from `first` on that cannot beat `cost`. Returns how many are left. */
static size_t keep_promising(routing *route, wp_direction side, size_t first, double cost)
{
    wp_joining *jumps = &route->ends[side].jumps;
    double *lower_bounds = route->lower_bounds[side];
    size_t kept = first;
    for (size_t i = first; i < jumps->count; i++) {
        jumps->joins[kept] = jumps->joins[i];
        lower_bounds[kept] = lower_bounds[i];
        kept += lower_bounds[i] * TIE < cost;
    }
    return jumps->count = kept;
}

/* Moves the jump points with the least bounds to the front, preferring the furthest among equals.
 * Returns how many it chose. */
static size_t choose_leaders(routing *route, wp_direction side)
{
    wp_joining *jumps = &route->ends[side].jumps;
    double *lower_bounds = route->lower_bounds[side];
    size_t count = 0;
    for (; count < LEADERS && count < jumps->count; count++) {
        size_t best = count;
        double least = INFINITY;
        for (size_t i = count; i < jumps->count; i++) {
            double rank = lower_bounds[i] - 1e-3 * jumps->joins[i].cost;
            best = rank < least ? i : best;
            least = wp_min(rank, least);
        }
        wp_edge jump = jumps->joins[best];
        double lower_bound = lower_bounds[best];
        jumps->joins[best] = jumps->joins[count];
        lower_bounds[best] = lower_bounds[count];
        jumps->joins[count] = jump;
        lower_bounds[count] = lower_bound;
    }
    return count;
}

/* Returns the start's best jump point that has a clear canonical path from the goal, if that lowers
 * `cost`. Otherwise returns WP_NO_NODE. */
static wp_node find_shared(const routing *route, double *cost)
{
    const wp_subgoals *subgoals = route->sweeps->subgoals;
    const wp_joining *jumps = &route->ends[WP_FORWARD].jumps;
    wp_node shared = WP_NO_NODE;
    for (size_t i = 0; i < jumps->count; i++) {
        wp_node node = jumps->joins[i].node;
        if (route->lower_bounds[WP_FORWARD][i] < *cost &&
            wp_subgoal_connection_sees(&route->ends[WP_BACKWARD], subgoals,
                                       wp_subgoal_cell(subgoals, node))) {
            *cost = route->lower_bounds[WP_FORWARD][i];
            shared = node;
        }
    }
    return shared;
}

/* Tries to find a path. It is the cheapest if it costs at most `bound`, or if no sweep was cut. */
static wp_status route_within(routing *route, double bound, double *cost)
{
    wp_search *search = route->search;
    wp_joining *jumps[] = {&route->ends[WP_FORWARD].jumps, &route->ends[WP_BACKWARD].jumps};
    *cost = INFINITY;
    connect_end(route, WP_FORWARD, true, bound);
    connect_end(route, WP_BACKWARD, true, bound);
    wp_hub_query query = {{jumps[0]->joins, jumps[1]->joins}, {0, 0}, INFINITY};
    if (jumps[0]->count + jumps[1]->count > 4 * (size_t)LEADERS) {
        query.counts[WP_FORWARD] = choose_leaders(route, WP_FORWARD);
        query.counts[WP_BACKWARD] = choose_leaders(route, WP_BACKWARD);
        WP_TRY(wp_hubs_measure(route->hubs, &query, search));
    }
    connect_end(route, WP_FORWARD, false, wp_min(query.cost, bound));
    connect_end(route, WP_BACKWARD, false, wp_min(query.cost, bound));
    wp_node shared = find_shared(route, cost);
    for (size_t side = 0; side < 2; side++) {
        query.counts[side] = keep_promising(route, (wp_direction)side, query.counts[side],
                                            wp_min(query.cost, *cost));
    }
    query.cost = *cost;
    WP_TRY(wp_hubs_find(route->hubs, &query, search));
    *cost = query.cost;
    if (search->chain.count == 0 && shared != WP_NO_NODE) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, shared));
    }
    return WP_OK;
}

wp_status wp_route_by_subgoals(const wp_sweeps *sweeps, const wp_hubs *hubs, wp_search *search,
                               double *cost)
{
    const wp_subgoals *subgoals = sweeps->subgoals;
    size_t most = subgoals->most_joins;
    wp_edge *jumps = wp_arena_allocate(&search->arena, 2 * most, sizeof *jumps);
    double *lower_bounds = wp_arena_allocate(&search->arena, 2 * most, sizeof *lower_bounds);
    WP_TRY_ALLOC(jumps && lower_bounds);
    wp_cell from = wp_cell_at(&subgoals->grid->cells.layout, search->start.index);
    wp_cell to = wp_cell_at(&subgoals->grid->cells.layout, search->goal.index);
    routing route = {sweeps,
                     hubs,
                     search,
                     {{{from, jumps}, to}, {{to, jumps + most}, from}},
                     {lower_bounds, lower_bounds + most}};
    double step = subgoals->metric.long_rates[0];
    double straight = wp_measure_sides(&subgoals->metric, from, to, false);
    double bound = straight <= NEAR_STEPS * step ? straight + DETOUR_STEPS * step : INFINITY;
    WP_TRY(route_within(&route, bound, cost));
    bool is_sure = *cost <= bound || !(route.ends[0].is_cut || route.ends[1].is_cut);
    WP_ASSERT(route.ends[0].jumps.count < most && route.ends[1].jumps.count < most);
    return is_sure ? WP_OK : route_within(&route, wp_cost_ceiling(*cost), cost);
}
