/* `plan`: paths for many agents that never collide, and its stream, which shows the search. */
#include "mapf/planner.h"
#include "query/agents.h"
#include "query/progress.h"
#include "routes/queries/path.h"
#include "json/shapes.h"

enum {
    WORK_PER_STEP = 256, /* some microseconds between looks at the clock */
    /* What one plan's configurations may take: a part of all searches' memory, and at most. */
    MEMORY_PARTS = 4,
    MOST_CONFIGURATION_BYTES = 256 << 20,
};

enum {
    STARTING,
    SEARCHING,
    ENDING
};

static const wp_field plan_fields[] = {
    {WP_ARGUMENT(agents, WP_LIST, "Where each agent starts, and where it is to end."),
     .required = true, .schema = "PlanAgents", .quota = WP_QUOTA_AGENTS},
    {WP_ARGUMENT(improve_ms, WP_INTEGER,
                 "How long to go on improving the first plan, within timeout_ms."),
     WP_DEFAULT(0)},
    {WP_ARGUMENT(snap, WP_NUMBER, "Move a blocked or outside point, as a path's end is moved.")},
    {0},
};

typedef struct end_arguments {
    wp_argument from, to;
} end_arguments;

static const wp_field end_fields[] = {
    {"from", offsetof(end_arguments, from), WP_POINT, "The point where the agent starts.", true},
    {"to", offsetof(end_arguments, to), WP_POINT, "The point where it is to end.", true},
    {0},
};

typedef struct planning {
    wp_planner planner; /* in the arena of the query's search, where its memory is counted */
    size_t read_count;
    wp_keyed *ends[2]; /* the starts and the goals: a node, and its agent */
    bool is_read;
    /* Why there is no plan, if that is known without the planner; or else WP_SEARCHING. */
    wp_outcome refusal;
    size_t culprit;
    uint64_t improved_ns;
    uint64_t shown; /* the expansions at the last event */
} planning;

static bool check(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    if (query->agent.setting == WP_ON_MESH) {
        return wp_fail_field(query->problem, "space", WP_UNSUPPORTED,
                             "a plan moves agents between cells or nodes: %s",
                             query->agent.up == WP_FLAT ? "use space=grid or space=network"
                                                        : "on a level, use path and steer");
    }
    if (!given->diagonal.json) {
        query->agent.movement.diagonal = WP_DIAGONAL_NEVER;
    }
    return wp_check_agents(query, "each agent takes up one cell") &&
           wp_check_unused("diagonal_cost", &given->diagonal_cost,
                           "where every move takes one tick: leave it out", query->problem);
}

static void discard(void *state)
{
    wp_planner_free(&((planning *)state)->planner);
}

static wp_status begin(wp_query *query, planning *own)
{
    const wp_api *api = query->job->api;
    size_t count = json_array_size(query->arguments->agents.json);
    query->search = query->search ? query->search : wp_search_borrow(api->searches);
    own->ends[0] = wp_arena_allocate(&query->arena, count, sizeof(wp_keyed));
    own->ends[1] = wp_arena_allocate(&query->arena, count, sizeof(wp_keyed));
    WP_TRY_ALLOC(query->search && own->ends[0] && own->ends[1]);
    wp_search_end(query->search);
    wp_arena_reset(&query->search->arena);
    size_t bytes = api->host->search_bytes / MEMORY_PARTS;
    wp_setting setting = query->agent.setting;
    wp_plan_options options = {
        .kind = setting == WP_ON_GRAPH     ? WP_MAPF_NODE_GRAPH
                : setting == WP_ON_NETWORK ? WP_MAPF_NETWORK
                                           : WP_MAPF_GRID,
        .space = query->space,
        .movement = query->agent.movement,
        .agent_count = count,
        .seed = (uint64_t)query->arguments->seed.number,
        .most_bytes = bytes < MOST_CONFIGURATION_BYTES ? bytes : MOST_CONFIGURATION_BYTES};
    return wp_planner_create(&own->planner, &options, &query->search->arena);
}

static void blame(planning *own, size_t agent, wp_outcome refusal)
{
    if (own->refusal == WP_SEARCHING) {
        own->refusal = refusal;
        own->culprit = agent;
    }
}

static wp_status place_ends(wp_query *query, size_t agent, const wp_point *points)
{
    static const wp_outcome refusals[2][2] = {{WP_START_BLOCKED, WP_START_OUTSIDE},
                                              {WP_GOAL_BLOCKED, WP_GOAL_OUTSIDE}};
    planning *own = query->state;
    wp_node nodes[] = {WP_NO_NODE, WP_NO_NODE};
    wp_location found[2];
    for (size_t i = 0; i < 2; i++) {
        found[i] = wp_query_locate(query, query->space, (wp_position){points[i]});
        if (found[i].ground == WP_GROUND_WALKABLE) {
            WP_TRY(wp_mapf_graph_find(&own->planner.fleet.graph, &found[i], &nodes[i]));
        }
        if (nodes[i] == WP_NO_NODE) {
            blame(own, agent, refusals[i][found[i].ground == WP_GROUND_OUTSIDE]);
        }
        own->ends[i][agent] = (wp_keyed){nodes[i], (uint32_t)agent};
    }
    if (nodes[0] == WP_NO_NODE || nodes[1] == WP_NO_NODE) {
        return WP_OK;
    }
    if (!query->agent.movement.offmesh_links && query->agent.setting != WP_ON_NETWORK &&
        found[0].component != found[1].component) {
        blame(own, agent, WP_UNREACHABLE);
    }
    WP_TRY(wp_planner_set_ends(&own->planner, agent, nodes[0], nodes[1]));
    return wp_search_pool_count(query->search);
}

static bool read_agent(wp_query *query, json_t *item, size_t index)
{
    static const wp_fields fields = {{end_fields}};
    end_arguments given = {0};
    wp_problem *problem = query->problem;
    if (!wp_fields_read(&fields, &given, item, problem) ||
        !wp_fields_complete(&fields, &given, problem)) {
        return false;
    }
    wp_point points[2];
    for (size_t i = 0; i < 2; i++) {
        const wp_argument *end = wp_field_argument(&end_fields[i], &given);
        points[i] = end->point;
        if (query->agent.has_whole_points && !wp_check_cell(end->point, end->json, problem)) {
            return wp_fail_within(problem, "%s", end_fields[i].name);
        }
    }
    return wp_check(problem, place_ends(query, index, points));
}

/* Refuses two agents with one start or, on side 1, one goal. */
static bool check_distinct(wp_query *query, planning *own, size_t side)
{
    wp_keyed *ends = own->ends[side];
    wp_sort_keyed(ends, own->read_count);
    for (size_t i = 1; i < own->read_count; i++) {
        if (ends[i].key == ends[i - 1].key && ends[i].key != WP_NO_NODE) {
            wp_point point = wp_mapf_graph_point(&own->planner.fleet.graph, (wp_node)ends[i].key);
            wp_fail(query->problem, WP_INVALID, "agents %u and %u both %s at [%.10g, %.10g]",
                    ends[i - 1].item, ends[i].item, side == 0 ? "start" : "end", point.x, point.y);
            return wp_fail_within(query->problem, "agents[%u].%s", ends[i].item,
                                  end_fields[side].name);
        }
    }
    return true;
}

/* Reads the agents, unless that has been done. */
static wp_progress prepare(wp_query *query, const wp_slice *slice)
{
    planning *own = query->state;
    if (!own) {
        own = wp_query_create_state(query, sizeof *own);
        if (!own || !wp_check(query->problem, begin(query, own))) {
            return WP_FAILED;
        }
    }
    wp_progress progress = wp_read_agents(query, slice, read_agent, &own->read_count);
    if (progress != WP_ANSWERED || own->is_read) {
        return progress;
    }
    own->is_read = true;
    return check_distinct(query, own, 0) && check_distinct(query, own, 1) ? WP_ANSWERED : WP_FAILED;
}

static bool is_over(const wp_query *query)
{
    const planning *own = query->state;
    return own->refusal != WP_SEARCHING || wp_planner_is_done(&own->planner) ||
           (own->planner.outcome == WP_FOUND &&
            (double)own->improved_ns >= query->arguments->improve_ms.number * WP_NS_PER_MS);
}

/* Plans on until it is over, or has come to so many expansions. */
static wp_progress plan_until(wp_query *query, const wp_slice *slice, uint64_t expansions)
{
    planning *own = query->state;
    wp_planner *planner = &own->planner;
    uint64_t now_ns = slice->now_ns();
    while (!is_over(query) && now_ns < query->deadline_ns) {
        uint64_t expanded = wp_planner_expanded(planner);
        if (expanded >= expansions) {
            return WP_ANSWERED;
        }
        bool is_improving = planner->outcome == WP_FOUND;
        if (!wp_check(
                query->problem,
                wp_planner_step(planner, (wp_budget){WORK_PER_STEP, expansions - expanded}))) {
            return WP_FAILED;
        }
        wp_status room = wp_search_pool_count(query->search);
        if (room != WP_OK) {
            /* A plan in hand is worth more than its improvement. */
            query->phase = ENDING;
            return planner->outcome == WP_FOUND || wp_check(query->problem, room) ? WP_ANSWERED
                                                                                  : WP_FAILED;
        }
        uint64_t before_ns = now_ns;
        now_ns = slice->now_ns();
        own->improved_ns += is_improving ? now_ns - before_ns : 0;
        if (wp_slice_is_over(slice, now_ns) || wp_job_is_abandoned(query->job)) {
            return WP_PAUSED;
        }
    }
    query->phase = ENDING;
    return WP_ANSWERED;
}

static void write_count(wp_writer *out, const char *name, bool is_known, uint64_t count)
{
    wp_write_number(wp_write_key(out, name), is_known ? (double)count : NAN);
}

static void write_figures(const wp_planner *planner, wp_writer *out)
{
    bool is_found = planner->outcome == WP_FOUND;
    write_count(out, "makespan", is_found, wp_planner_makespan(planner));
    write_count(out, "sum_of_costs", is_found, planner->sum_of_costs);
    write_count(out, "lower_bound", planner->has_lower_bound, planner->lower_bound);
    write_count(out, "expanded", true, wp_planner_expanded(planner));
}

static void write_plan(const planning *own, wp_writer *out)
{
    const wp_planner *planner = &own->planner;
    bool is_found = planner->outcome == WP_FOUND;
    wp_write_string(wp_write_key(out, "status"), is_found ? "found" : "none");
    if (!is_found) {
        bool is_refused = own->refusal != WP_SEARCHING;
        wp_outcome outcome = is_refused ? own->refusal : planner->outcome;
        size_t culprit = is_refused ? own->culprit : planner->culprit;
        wp_write_string(wp_write_key(out, "reason"),
                        wp_reason_names[outcome == WP_SEARCHING ? WP_TIMED_OUT : outcome]);
        if (culprit != WP_NO_AGENT) {
            write_count(out, "agent", true, culprit);
        }
    }
    wp_write(wp_write_key(out, "paths"), "[");
    for (size_t i = 0; is_found && i < planner->fleet.count; i++) {
        const wp_itinerary *itinerary = &planner->itineraries[i];
        wp_write_separator(out);
        wp_write(out, "[");
        for (size_t tick = 0; tick < itinerary->count; tick++) {
            wp_write_separator(out);
            wp_write_point(out, wp_mapf_graph_point(&planner->fleet.graph, itinerary->items[tick]));
        }
        wp_write(out, "]");
    }
    wp_write(out, "]");
    write_figures(planner, out);
}

static wp_progress plan(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_progress progress = prepare(query, slice);
    progress = progress == WP_ANSWERED ? plan_until(query, slice, UINT64_MAX) : progress;
    if (progress == WP_ANSWERED) {
        write_plan(query->state, out);
    }
    return progress;
}

static const wp_operation plan_operation = {
    .needs = {.takes_seed = true}, .check = check, .advance = plan, .discard = discard};

const wp_route wp_plan_route = {
    .methods = WP_POST,
    .path = "/v1/maps/{id}/plan",
    .name = "plan",
    .help = "Find paths for many agents that never collide.",
    .fields = {{plan_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Plan",
    .handle = wp_handle_query,
    .operation = &plan_operation,
};

static wp_progress write_progress(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    planning *own = query->state;
    const wp_planner *planner = &own->planner;
    wp_progress progress =
        plan_until(query, slice, own->shown + (uint64_t)query->arguments->every.number);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    own->shown = wp_planner_expanded(planner);
    wp_open_event(out, "progress");
    if (planner->outcome != WP_FOUND && own->refusal == WP_SEARCHING) {
        wp_write(wp_write_key(out, "positions"), "[");
        for (size_t i = 0; i < planner->fleet.count; i++) {
            wp_write_separator(out);
            wp_write_point(out, wp_planner_position(planner, i));
        }
        wp_write(out, "]");
    }
    write_figures(planner, out);
    wp_write(out, "}");
    return WP_EVENT;
}

static wp_progress stream(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (query->phase == STARTING) {
        wp_progress progress = prepare(query, slice);
        query->phase = progress == WP_ANSWERED ? SEARCHING : STARTING;
        return progress == WP_ANSWERED ? wp_write_start(query, "lacam", NULL, NULL, out) : progress;
    }
    if (query->phase == SEARCHING) {
        return write_progress(query, slice, out);
    }
    wp_open_event(out, "result");
    write_plan(query->state, out);
    wp_query_close_reply(query, out);
    return WP_ANSWERED;
}

static const wp_operation plan_stream_operation = {
    .needs = {.takes_seed = true}, .check = check, .advance = stream, .discard = discard};

const wp_route wp_stream_plan_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/plan/stream",
    .name = "stream_plan",
    .help = "Watch a plan being found and improved, as server-sent events.",
    .fields = {{plan_fields, wp_stream_fields, wp_movement_fields, wp_query_fields}},
    .reply = "PlanEvent",
    .handle = wp_handle_stream,
    .operation = &plan_stream_operation,
    .is_stream = true,
};
