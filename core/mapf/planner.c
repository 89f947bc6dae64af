#include "mapf/planner.h"

#include "base/assert.h"

enum {
    /* Quotas of nodes for the agents' heuristics: the total, and the least and most for each. */
    QUOTA_NODES = 1 << 22,
    LEAST_QUOTA = 1 << 12,
    MOST_QUOTA = 1 << 16,
    STALL_LIMIT_PER_AGENT = 64 /* the expansions that a stage may go without a gain */
};

wp_status wp_planner_create(wp_planner *planner, const wp_plan_options *options, wp_arena *arena)
{
    size_t count = options->agent_count;
    WP_ASSERT(count <= WP_NOBODY);
    wp_fleet *fleet = &planner->fleet;
    *planner =
        (wp_planner){.fleet = {.heuristics = wp_arena_allocate(arena, count, sizeof(wp_rra_star)),
                               .count = count,
                               .random = {options->seed}},
                     .culprit = WP_NO_AGENT,
                     .itineraries = wp_arena_zeroed(arena, count, sizeof(wp_itinerary)),
                     .candidate = wp_arena_zeroed(arena, count, sizeof(wp_itinerary)),
                     .most_bytes = options->most_bytes,
                     .lns = {.fleet = fleet, .sipp.fleet = fleet}};
    WP_TRY_ALLOC(fleet->heuristics && planner->itineraries && planner->candidate);
    return wp_mapf_graph_create(&fleet->graph, options->kind, options->space, &options->movement,
                                arena);
}

void wp_planner_free(wp_planner *planner)
{
    wp_mapf_graph_free(&planner->fleet.graph);
}

wp_status wp_planner_set_ends(wp_planner *planner, size_t agent, wp_node start, wp_node goal)
{
    wp_fleet *fleet = &planner->fleet;
    double quota = wp_clamp(QUOTA_NODES / (double)fleet->count, LEAST_QUOTA, MOST_QUOTA);
    return wp_rra_star_create(&fleet->heuristics[agent], &fleet->graph, start, goal,
                              (int64_t)quota);
}

static void enter(wp_planner *planner, wp_planner_stage stage)
{
    planner->stage = stage;
    planner->next = 0;
    planner->stall_limit =
        wp_planner_expanded(planner) + STALL_LIMIT_PER_AGENT * (uint64_t)planner->fleet.count;
}

static wp_status settle_next_start(wp_planner *planner, int64_t most_work)
{
    wp_fleet *fleet = &planner->fleet;
    if (planner->next == fleet->count) {
        planner->has_lower_bound = true;
        enter(planner, WP_PLANNER_SEARCHING);
        return wp_lacam_create(&planner->lacam, fleet, planner->most_bytes);
    }
    wp_rra_star *heuristic = &fleet->heuristics[planner->next];
    bool is_done = false;
    WP_TRY(wp_rra_star_settle(heuristic, &fleet->graph, heuristic->start, most_work, &is_done));
    if (is_done && wp_fleet_least_cost(fleet, planner->next) == WP_FAR) {
        planner->outcome = WP_UNREACHABLE;
        planner->culprit = planner->next;
    } else if (is_done) {
        planner->lower_bound += wp_fleet_least_cost(fleet, planner->next++);
    }
    return WP_OK;
}

static wp_status search(wp_planner *planner, int64_t most_work)
{
    if (planner->lacam.outcome == WP_FOUND) {
        planner->candidate_sum = 0;
        enter(planner, WP_PLANNER_TRACING);
    } else if (planner->outcome != WP_FOUND && planner->lacam.outcome == WP_UNREACHABLE) {
        planner->outcome = WP_UNREACHABLE;
    } else if (planner->outcome == WP_FOUND &&
               (planner->lacam.outcome == WP_UNREACHABLE ||
                wp_planner_expanded(planner) >= planner->stall_limit)) {
        enter(planner, WP_PLANNER_IMPROVING);
    } else {
        return wp_lacam_expand(&planner->lacam, most_work);
    }
    return WP_OK;
}

static void adopt_candidate(wp_planner *planner)
{
    wp_itinerary *old = planner->itineraries;
    planner->itineraries = planner->lns.itineraries = planner->candidate;
    planner->candidate = old;
    WP_ASSERT(planner->candidate_sum >= planner->lower_bound);
    planner->sum_of_costs = planner->candidate_sum;
    enter(planner, planner->outcome == WP_FOUND ? WP_PLANNER_CANCELLING : WP_PLANNER_BOOKING);
    planner->outcome = WP_FOUND;
}

static wp_status trace_next(wp_planner *planner)
{
    if (planner->next < planner->fleet.count) {
        wp_itinerary *itinerary = &planner->candidate[planner->next];
        WP_TRY(wp_lacam_trace(&planner->lacam, planner->next++, itinerary));
        planner->candidate_sum += itinerary->count - 1;
    } else if (planner->outcome != WP_FOUND || planner->candidate_sum < planner->sum_of_costs) {
        adopt_candidate(planner);
    } else {
        enter(planner, WP_PLANNER_IMPROVING);
    }
    return WP_OK;
}

/* Takes the plan that was beaten out of the schedule, and then puts the new one in. */
static wp_status rebook_next(wp_planner *planner)
{
    size_t agent = planner->next++;
    bool is_cancelling = planner->stage == WP_PLANNER_CANCELLING;
    if (agent == planner->fleet.count) {
        enter(planner, is_cancelling ? WP_PLANNER_BOOKING : WP_PLANNER_IMPROVING);
    } else if (is_cancelling) {
        wp_schedule_cancel(&planner->fleet.graph, &planner->candidate[agent]);
    } else {
        return wp_schedule_book(&planner->fleet.graph, (wp_mapf_agent)agent,
                                &planner->itineraries[agent]);
    }
    return WP_OK;
}

/* Runs LNS until it stalls, and then restarts LaCAM. In a tight puzzle no small group can do better
 * alone, but another search may. */
static wp_status improve(wp_planner *planner, int64_t most_work)
{
    if (wp_planner_expanded(planner) >= planner->stall_limit) {
        enter(planner, WP_PLANNER_SEARCHING);
        return wp_lacam_restart(&planner->lacam);
    }
    uint64_t before = planner->sum_of_costs;
    WP_TRY(wp_lns_step(&planner->lns, most_work, &planner->sum_of_costs));
    if (planner->sum_of_costs < before) {
        enter(planner, WP_PLANNER_IMPROVING);
    }
    return WP_OK;
}

static wp_status work_on_stage(wp_planner *planner, int64_t most_work)
{
    switch (planner->stage) {
    case WP_PLANNER_SETTLING:
        return settle_next_start(planner, most_work);
    case WP_PLANNER_SEARCHING:
        return search(planner, most_work);
    case WP_PLANNER_TRACING:
        return trace_next(planner);
    case WP_PLANNER_IMPROVING:
        return improve(planner, most_work);
    default:
        return rebook_next(planner);
    }
}

wp_status wp_planner_step(wp_planner *planner, wp_budget budget)
{
    const wp_mapf_graph *graph = &planner->fleet.graph;
    int64_t most_work = graph->work + budget.work;
    uint64_t expanded = wp_planner_expanded(planner);
    wp_outcome outcome = planner->outcome;
    while (planner->outcome == outcome && !wp_planner_is_done(planner) && graph->work < most_work &&
           wp_planner_expanded(planner) - expanded < budget.expansions) {
        WP_TRY(work_on_stage(planner, most_work));
    }
    return WP_OK;
}

wp_point wp_planner_position(const wp_planner *planner, size_t agent)
{
    const wp_node *nodes = planner->has_lower_bound ? wp_lacam_nodes(&planner->lacam) : NULL;
    return wp_mapf_graph_point(&planner->fleet.graph,
                               nodes ? nodes[agent] : planner->fleet.heuristics[agent].start);
}

size_t wp_planner_makespan(const wp_planner *planner)
{
    size_t longest = 1;
    for (size_t i = 0; i < planner->fleet.count; i++) {
        size_t count = planner->itineraries[i].count;
        longest = count > longest ? count : longest;
    }
    return longest - 1;
}
