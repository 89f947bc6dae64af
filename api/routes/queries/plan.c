/* The plan route, and its stream, which shows the search. */
#include "engine/queries/plan.h"
#include "query/agents.h"
#include "query/progress.h"
#include "routes/queries/path.h"
#include "json/shapes.h"

static const wp_field plan_fields[] = {
    {WP_ROW(wp_plan_request, agents, WP_LIST, "Where each agent starts, and where it is to end."),
     .required = true, .schema = "PlanAgents", .quota = WP_QUOTA_AGENTS},
    {WP_ROW(wp_plan_request, improve_ms, WP_INTEGER,
            "How long to go on improving the first plan, within timeout_ms."),
     WP_DEFAULT(0)},
    {WP_ROW(wp_plan_request, snap, WP_NUMBER,
            "Move a blocked or outside point, as a path's end is moved.")},
    {0},
};

typedef struct agent_arguments {
    wp_argument from, to;
} agent_arguments;

static const wp_field agent_fields[] = {
    {WP_ROW(agent_arguments, from, WP_POINT, "The point where the agent starts."),
     .required = true},
    {WP_ROW(agent_arguments, to, WP_POINT, "The point where it is to end."), .required = true},
    {0},
};

static bool check(wp_call *call)
{
    const wp_plan_request *request = call->request;
    const wp_movement_options *movement = &request->common.movement;
    wp_query_filter *filter = &call->query.filter;
    if (filter->space_mask == WP_ON_MESH) {
        return wp_fail_field(call->problem, "space", WP_UNSUPPORTED,
                             "a plan moves agents between cells or nodes: %s",
                             wp_filter_is_on_level(filter) ? "on a level, use path and steer"
                                                           : "use space=grid or space=network");
    }
    if (!wp_is_set(&movement->diagonal)) {
        filter->movement.diagonal = WP_DIAGONAL_NEVER;
    }
    call->query.snap = wp_number_or(&request->snap, call->query.snap);
    return wp_check_agents(call, "each agent takes up one cell") &&
           wp_check_unused("diagonal_cost", &movement->diagonal_cost,
                           "where every move takes one tick: leave it out", call->problem);
}

static bool read_agent(wp_call *call, json_t *item, size_t index)
{
    static const wp_fields fields = {{agent_fields}};
    agent_arguments given = {0};
    wp_problem *problem = call->problem;
    if (!wp_fields_read(&fields, &given, item, problem) ||
        !wp_fields_complete(&fields, &given, problem) ||
        !wp_query_filter_check_fields(&call->query.filter, &fields, &given, problem)) {
        return false;
    }
    wp_point ends[] = {given.from.point, given.to.point};
    return wp_check(problem, wp_query_place_plan_agent(&call->query, index, ends));
}

/* Gives the engine the agents. It is called until it returns WP_ANSWERED. */
static wp_progress read_agents(wp_call *call, const wp_slice *slice)
{
    const wp_plan_request *request = call->request;
    wp_query *query = &call->query;
    if (!query->state &&
        !wp_query_begin_plan(query, request, json_array_size(request->agents.json))) {
        return WP_FAILED;
    }
    wp_progress progress = wp_read_agents(call, &request->agents, slice, read_agent);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_plan_clash clash;
    if (wp_query_find_plan_clash(query, &clash)) {
        wp_fail(call->problem, WP_INVALID, "agents %u and %u both %s at [%.10g, %.10g]",
                clash.agents[0], clash.agents[1], clash.is_of_goals ? "end" : "start",
                clash.point.x, clash.point.y);
        wp_fail_within(call->problem, "agents[%u].%s", clash.agents[1],
                       clash.is_of_goals ? "to" : "from");
        return WP_FAILED;
    }
    call->phase = WP_STREAM_RUNNING;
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

static void write_result(wp_plan_result result, wp_writer *out)
{
    const wp_planner *planner = result.planner;
    bool is_found = result.outcome == WP_FOUND;
    wp_write_string(wp_write_key(out, "status"), is_found ? "found" : "none");
    if (!is_found) {
        wp_write_string(
            wp_write_key(out, "reason"),
            wp_reason_names[result.outcome == WP_SEARCHING ? WP_TIMED_OUT : result.outcome]);
        if (result.culprit != WP_NO_AGENT) {
            write_count(out, "agent", true, result.culprit);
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

static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    wp_progress progress =
        call->phase == WP_STREAM_STARTING ? read_agents(call, slice) : WP_ANSWERED;
    if (progress == WP_ANSWERED) {
        progress = wp_query_plan(&call->query, call->request, slice, UINT64_MAX);
    }
    if (progress == WP_ANSWERED) {
        write_result(wp_query_plan_result(&call->query), out);
    }
    return progress;
}

static wp_progress stream_progress(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    uint64_t due = call->shown + (uint64_t)wp_call_options(call)->every.number;
    wp_progress progress = wp_query_plan(&call->query, call->request, slice, due);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_plan_result result = wp_query_plan_result(&call->query);
    const wp_planner *planner = result.planner;
    call->shown = wp_planner_expanded(planner);
    if (result.is_final) {
        call->phase = WP_STREAM_ENDING;
    }
    wp_open_event(out, "progress");
    if (result.outcome != WP_FOUND && !result.is_refused) {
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

static wp_progress stream(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    if (call->phase == WP_STREAM_STARTING) {
        wp_progress progress = read_agents(call, slice);
        return progress == WP_ANSWERED ? wp_write_start(call, "lacam", NULL, NULL, out) : progress;
    }
    if (call->phase == WP_STREAM_RUNNING) {
        return stream_progress(call, slice, out);
    }
    wp_open_event(out, "result");
    write_result(wp_query_plan_result(&call->query), out);
    wp_call_close_reply(call, out);
    return WP_ANSWERED;
}

static const wp_operation plan_operation = {
    .needs = {.takes_seed = true}, .check = check, .advance = answer, .stream = stream};

const wp_route wp_plan_route = {
    WP_QUERY_ROUTE("plan", WP_POST),
    .help = "Find paths for many agents that never collide.",
    .fields = {{plan_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_plan_request),
    .reply = "Plan",
    .operation = &plan_operation,
};

const wp_route wp_stream_plan_route = {
    WP_STREAM_ROUTE("plan"),
    .help = "Watch a plan being found and improved, as server-sent events.",
    .fields = {{plan_fields, wp_stream_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_plan_request),
    .reply = "PlanEvent",
    .operation = &plan_operation,
};
