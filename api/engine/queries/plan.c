#include "engine/queries/plan.h"

enum {
    WORK_PER_STEP = 256, /* some microseconds between looks at the clock */
    /* A plan's configurations may take a part of all searches' memory, up to a fixed most. */
    MEMORY_PARTS = 4,
    MOST_CONFIGURATION_BYTES = 256 << 20,
};

typedef struct plan_state {
    wp_planner planner; /* in the arena of the query's search, where its memory is counted */
    wp_keyed *ends[2];  /* the starts and the goals: a node, and its agent */
    /* Why there is no plan, if that is known without the planner; or else WP_SEARCHING. */
    wp_outcome refusal;
    size_t culprit;
    uint64_t improved_ns;
    bool is_final;
} plan_state;

static void discard(void *state)
{
    wp_planner_free(&((plan_state *)state)->planner);
}

bool wp_query_begin_plan(wp_query *query, const wp_plan_request *request, size_t agent_count)
{
    plan_state *plan = wp_query_create_state(query, sizeof *plan, discard);
    if (!plan || !wp_query_borrow_search(query)) {
        return false;
    }
    plan->ends[0] = wp_query_allocate(query, agent_count, sizeof(wp_keyed));
    plan->ends[1] = wp_query_allocate(query, agent_count, sizeof(wp_keyed));
    if (!plan->ends[0] || !plan->ends[1]) {
        return false;
    }
    wp_search_end(query->search);
    wp_arena_reset(&query->search->arena);
    size_t bytes = query->host->search_bytes / MEMORY_PARTS;
    wp_plan_options options = {
        .kind = WP_MAPF_GRID,
        .space = query->space,
        .movement = query->filter.movement,
        .agent_count = agent_count,
        .seed = (uint64_t)request->common.movement.seed.number,
        .most_bytes = bytes < MOST_CONFIGURATION_BYTES ? bytes : MOST_CONFIGURATION_BYTES};
    if (query->filter.space_mask == WP_ON_GRAPH) {
        options.kind = WP_MAPF_NODE_GRAPH;
    } else if (query->filter.space_mask == WP_ON_NETWORK) {
        options.kind = WP_MAPF_NETWORK;
    }
    return wp_query_check(query,
                          wp_planner_create(&plan->planner, &options, &query->search->arena));
}

static void blame(plan_state *plan, size_t agent, wp_outcome refusal)
{
    if (plan->refusal == WP_SEARCHING) {
        plan->refusal = refusal;
        plan->culprit = agent;
    }
}

wp_status wp_query_place_plan_agent(wp_query *query, size_t agent, const wp_point ends[2])
{
    static const wp_outcome if_blocked[] = {WP_START_BLOCKED, WP_GOAL_BLOCKED};
    static const wp_outcome if_outside[] = {WP_START_OUTSIDE, WP_GOAL_OUTSIDE};
    plan_state *plan = query->state;
    WP_ASSERT(agent < plan->planner.fleet.count);
    wp_node nodes[] = {WP_NO_NODE, WP_NO_NODE};
    wp_location found[2];
    for (size_t i = 0; i < 2; i++) {
        found[i] = wp_query_locate(query, query->space, (wp_position){ends[i]});
        if (found[i].ground == WP_GROUND_WALKABLE) {
            WP_TRY(wp_mapf_graph_find(&plan->planner.fleet.graph, &found[i], &nodes[i]));
        }
        if (nodes[i] == WP_NO_NODE) {
            blame(plan, agent,
                  found[i].ground == WP_GROUND_OUTSIDE ? if_outside[i] : if_blocked[i]);
        }
        plan->ends[i][agent] = (wp_keyed){nodes[i], (uint32_t)agent};
    }
    if (nodes[0] == WP_NO_NODE || nodes[1] == WP_NO_NODE) {
        return WP_OK;
    }
    if (!query->filter.movement.offmesh_links && query->filter.space_mask != WP_ON_NETWORK &&
        found[0].component != found[1].component) {
        blame(plan, agent, WP_UNREACHABLE);
    }
    WP_TRY(wp_planner_set_ends(&plan->planner, agent, nodes[0], nodes[1]));
    return wp_search_pool_count(query->search);
}

bool wp_query_find_plan_clash(wp_query *query, wp_plan_clash *clash)
{
    plan_state *plan = query->state;
    size_t count = plan->planner.fleet.count;
    for (size_t side = 0; side < 2; side++) {
        wp_keyed *ends = plan->ends[side];
        wp_sort_keyed(ends, count);
        for (size_t i = 1; i < count; i++) {
            if (ends[i].key == ends[i - 1].key && ends[i].key != WP_NO_NODE) {
                *clash = (wp_plan_clash){
                    {ends[i - 1].item, ends[i].item},
                    side == 1,
                    wp_mapf_graph_point(&plan->planner.fleet.graph, (wp_node)ends[i].key)};
                return true;
            }
        }
    }
    return false;
}

static bool is_over(const plan_state *plan, const wp_plan_request *request)
{
    bool is_improved = plan->planner.outcome == WP_FOUND &&
                       (double)plan->improved_ns >= request->improve_ms.number * WP_NS_PER_MS;
    return plan->refusal != WP_SEARCHING || wp_planner_is_done(&plan->planner) || is_improved;
}

wp_progress wp_query_plan(wp_query *query, const wp_plan_request *request, const wp_slice *slice,
                          uint64_t until_expanded)
{
    plan_state *plan = query->state;
    wp_planner *planner = &plan->planner;
    uint64_t now_ns = slice->now_ns();
    while (!is_over(plan, request) && now_ns < query->deadline_ns) {
        uint64_t expanded = wp_planner_expanded(planner);
        if (expanded >= until_expanded) {
            return WP_ANSWERED;
        }
        bool is_improving = planner->outcome == WP_FOUND;
        wp_budget budget = {WORK_PER_STEP, until_expanded - expanded};
        if (!wp_query_check(query, wp_planner_step(planner, budget))) {
            return WP_FAILED;
        }
        wp_status room = wp_search_pool_count(query->search);
        if (room != WP_OK && planner->outcome != WP_FOUND) {
            return wp_query_conclude(query, room);
        }
        if (room != WP_OK) {
            break; /* a plan in hand is worth more than its improvement */
        }
        uint64_t before_ns = now_ns;
        now_ns = slice->now_ns();
        if (is_improving) {
            plan->improved_ns += now_ns - before_ns;
        }
        if (wp_query_should_pause(query, slice, now_ns)) {
            return WP_PAUSED;
        }
    }
    plan->is_final = true;
    return WP_ANSWERED;
}

wp_plan_result wp_query_plan_result(const wp_query *query)
{
    const plan_state *plan = query->state;
    const wp_planner *planner = &plan->planner;
    if (plan->refusal != WP_SEARCHING && planner->outcome != WP_FOUND) {
        return (wp_plan_result){planner, plan->refusal, plan->culprit, plan->is_final, true};
    }
    return (wp_plan_result){planner, planner->outcome, planner->culprit, plan->is_final};
}
