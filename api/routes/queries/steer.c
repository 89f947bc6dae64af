/* The steer route, and its stream, which shows each step. */
#include "engine/queries/steer.h"
#include "query/agents.h"
#include "query/progress.h"
#include "json/quotas.h"
#include "json/shapes.h"

#define DEFAULT_RADIUS 0.5

static const wp_field steer_fields[] = {
    {WP_ROW(wp_steer_request, agents, WP_LIST, "Where each agent is, and what it wants."),
     .required = true, .schema = "SteerAgents", .quota = WP_QUOTA_AGENTS},
    {WP_ROW(wp_steer_request, dt, WP_NUMBER, "How many seconds a step lasts."), .least = 1e-6,
     .most = 1e6, WP_DEFAULT(0.1)},
    {WP_ROW(wp_steer_request, steps, WP_INTEGER, "How many steps to take."), WP_DEFAULT(1)},
    {WP_ROW(wp_steer_request, horizon, WP_NUMBER,
            "How many seconds ahead agents look for collisions."),
     .least = 1e-6, .most = 1e6, WP_DEFAULT(1)},
    {WP_ROW(wp_steer_request, snap, WP_NUMBER,
            "Move an agent that is not on walkable ground to the nearest within this distance. By "
            "default, its radius.")},
    {0},
};

static const wp_field steer_stream_fields[] = {
    {WP_ROW(wp_query_options, every, WP_INTEGER, "Steps for each progress event."), .least = 1,
     WP_DEFAULT(1)},
    {WP_ROW(wp_query_options, interval_ms, WP_INTEGER, "The least pause between events."),
     WP_DEFAULT(0), .quota = WP_QUOTA_INTERVAL},
    {0},
};

typedef struct agent_arguments {
    wp_argument position, velocity, radius, max_speed, behavior, target, path, waypoint, arrived;
} agent_arguments;

#define FIELD(member, kind) WP_FIELD(agent_arguments, member, kind)

/* In the order of their enum. */
static const char *const behaviors[] = {"seek", "flee", "arrive", "follow", NULL};

static const wp_field agent_fields[] = {
    {FIELD(position, WP_POINT), .takes_height = true, .help = "The point where the agent is.",
     .required = true},
    {FIELD(velocity, WP_POINT), .takes_height = true},
    {FIELD(radius, WP_NUMBER), .most = 1e50},
    {FIELD(max_speed, WP_NUMBER), .most = 1e50, WP_DEFAULT(1)},
    {FIELD(behavior, WP_CHOICE), .choices = behaviors},
    {FIELD(target, WP_POINT), .takes_height = true},
    {FIELD(path, WP_LIST)},
    {FIELD(waypoint, WP_INTEGER)},
    {FIELD(arrived, WP_FLAG)},
    {0},
};

typedef struct steering {
    wp_crowd_agent *agents;
    wp_crowd crowd;
} steering;

static bool check(wp_call *call)
{
    const wp_steer_request *request = call->request;
    const wp_movement_options *movement = &request->common.movement;
    call->query.snap = wp_number_or(&request->snap, call->query.snap);
    return wp_call_check_space(call, WP_ON_SQUARES | WP_ON_POLYGONS, "steer") &&
           wp_check_agents(call, "give each agent a radius") &&
           wp_check_unused("diagonal", &movement->diagonal,
                           "for discs, which move in any direction: leave it out", call->problem) &&
           wp_check_unused("diagonal_cost", &movement->diagonal_cost,
                           "on a route that has no costs: leave it out", call->problem);
}

static bool check_point(const wp_call *call, const char *name, wp_argument *point)
{
    wp_problem *problem = call->problem;
    return !wp_is_set(point) ||
           (wp_query_filter_check_point(&call->query.filter, point, problem) &&
            wp_check_coordinate(point->point.x, problem) &&
            wp_check_coordinate(point->point.y, problem)) ||
           wp_fail_within(problem, "%s", name);
}

static wp_behavior behavior_of(const agent_arguments *given)
{
    if (wp_is_set(&given->behavior)) {
        return (wp_behavior)given->behavior.choice;
    }
    if (wp_is_set(&given->path)) {
        return WP_FOLLOW;
    }
    return wp_is_set(&given->target) ? WP_ARRIVE : WP_STAND;
}

static bool check_behavior(const agent_arguments *given, wp_behavior behavior, wp_problem *problem)
{
    if (behavior == WP_FOLLOW) {
        return (json_array_size(given->path.json) > 0 ||
                wp_fail_field(problem, "path", WP_INVALID,
                              "follow needs a path of at least one point")) &&
               wp_check_unused("target", &given->target,
                               "for an agent that follows a path: leave it out", problem);
    }
    if (behavior != WP_STAND && !wp_is_set(&given->target)) {
        return wp_fail_field(problem, "target", WP_INVALID, "%s needs a target",
                             behaviors[behavior]);
    }
    const char *when = "unless the behavior is follow: leave it out";
    return wp_check_unused("path", &given->path, when, problem) &&
           wp_check_unused("waypoint", &given->waypoint, when, problem);
}

/* An agent that follows no path is given one of a single point, its target. */
static bool read_path(wp_call *call, const agent_arguments *given, wp_crowd_agent *agent)
{
    const wp_query_filter *filter = &call->query.filter;
    wp_problem *problem = call->problem;
    json_t *list = given->path.json;
    size_t count = list ? json_array_size(list) : 1;
    if (!wp_check_quota("path", (double)count, WP_QUOTA_SHAPES, call->query.limits, problem)) {
        return false;
    }
    if (given->waypoint.number >= (double)count) {
        return wp_fail_field(problem, "waypoint", WP_INVALID,
                             "expected the index of one of the path's %zu points, found %.0f",
                             count, given->waypoint.number);
    }
    wp_position *path = wp_query_allocate(&call->query, count, sizeof *path);
    if (!wp_check_memory(problem, path)) {
        return false;
    }
    path[0] = given->target.position;
    for (size_t i = 0; list && i < count; i++) {
        json_t *value = json_array_get(list, i);
        path[i] = (wp_position){0};
        bool is_read = wp_filter_is_on_level(filter)
                           ? wp_read_level_point(filter->map, value, &path[i], problem)
                           : wp_read_position(value, &path[i].point, problem);
        if (!is_read) {
            return wp_fail_within(problem, "path[%zu]", i);
        }
    }
    agent->path = path;
    agent->path_count = count;
    agent->waypoint =
        wp_is_set(&given->waypoint) ? (size_t)given->waypoint.number : WP_ANY_WAYPOINT;
    return true;
}

static bool place(const wp_call *call, const wp_argument *position, wp_crowd_agent *agent)
{
    const wp_query_filter *filter = &call->query.filter;
    wp_query_place_crowd_agent(&call->query, call->request, position->position, agent);
    if (agent->at.ground == WP_GROUND_WALKABLE) {
        return true;
    }
    wp_fail_field(call->problem, "position", WP_INVALID,
                  "%s is %s: with a greater snap, the agent is moved to walkable ground",
                  wp_json_show(position->json).text,
                  agent->at.ground == WP_GROUND_BLOCKED ? "blocked" : "outside the map");
    if (wp_filter_is_on_level(filter)) {
        wp_fail_with_bounds(call->problem, filter->map);
    }
    return false;
}

static bool read_agent(wp_call *call, json_t *item, size_t index)
{
    static const wp_fields fields = {{agent_fields}};
    wp_crowd_agent *agent = &((steering *)call->query.state)->agents[index];
    wp_problem *problem = call->problem;
    agent_arguments given = {0};
    if (!wp_fields_read(&fields, &given, item, problem) ||
        !wp_fields_complete(&fields, &given, problem) ||
        !check_point(call, "position", &given.position) ||
        !check_point(call, "velocity", &given.velocity) ||
        !check_point(call, "target", &given.target)) {
        return false;
    }
    double inset = call->query.filter.space_key.radius;
    *agent =
        (wp_crowd_agent){.velocity = given.velocity.point,
                         .radius = wp_number_or(&given.radius, inset > 0 ? inset : DEFAULT_RADIUS),
                         .max_speed = given.max_speed.number,
                         .behavior = behavior_of(&given)};
    return check_behavior(&given, agent->behavior, problem) && read_path(call, &given, agent) &&
           place(call, &given.position, agent);
}

/* Reads the agents and starts the crowd. It is called until it returns WP_ANSWERED. */
static wp_progress read_crowd(wp_call *call, const wp_slice *slice)
{
    const wp_steer_request *request = call->request;
    wp_query *query = &call->query;
    size_t count = json_array_size(request->agents.json);
    steering *state = query->state;
    if (!state) {
        state = wp_query_create_state(query, sizeof *state, NULL);
        if (!state) {
            return WP_FAILED;
        }
        state->agents = wp_query_allocate(query, count, sizeof *state->agents);
    }
    wp_progress progress =
        state->agents ? wp_read_agents(call, &request->agents, slice, read_agent) : WP_FAILED;
    if (progress != WP_ANSWERED) {
        return progress;
    }
    call->phase = WP_STREAM_RUNNING;
    return wp_query_start_crowd(query, request, state->agents, count, &state->crowd) ? WP_ANSWERED
                                                                                     : WP_FAILED;
}

static wp_progress step_until(wp_call *call, const wp_slice *slice, uint64_t step_count)
{
    return wp_query_steer(&call->query, slice, step_count, &((steering *)call->query.state)->crowd);
}

static void write_agents(const wp_call *call, wp_writer *out)
{
    const wp_query *query = &call->query;
    const steering *state = query->state;
    wp_up up = query->filter.up;
    wp_write(wp_write_key(out, "agents"), "[");
    for (size_t i = 0; i < call->agents_read; i++) {
        const wp_crowd_agent *agent = &state->agents[i];
        wp_write_separator(out);
        wp_write(out, "{");
        wp_write_position(wp_write_key(out, "position"),
                          wp_query_secure(query, wp_position_of(&agent->at)), up);
        /* Adding 0 turns -0 into 0. */
        wp_write_position(wp_write_key(out, "velocity"),
                          (wp_position){{agent->velocity.x + 0.0, agent->velocity.y + 0.0}}, up);
        wp_write_flag(wp_write_key(out, "arrived"), wp_crowd_agent_has_arrived(agent));
        if (agent->behavior == WP_FOLLOW && agent->waypoint != WP_ANY_WAYPOINT) {
            wp_write_integer(wp_write_key(out, "waypoint"), (int64_t)agent->waypoint);
        }
        wp_write(out, "}");
    }
    wp_write(out, "]");
}

static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const wp_steer_request *request = call->request;
    wp_progress progress =
        call->phase == WP_STREAM_STARTING ? read_crowd(call, slice) : WP_ANSWERED;
    if (progress == WP_ANSWERED) {
        progress = step_until(call, slice, (uint64_t)request->steps.number);
    }
    if (progress == WP_ANSWERED) {
        write_agents(call, out);
    }
    return progress;
}

static wp_progress stream(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const wp_steer_request *request = call->request;
    if (call->phase == WP_STREAM_STARTING) {
        wp_progress progress = read_crowd(call, slice);
        return progress == WP_ANSWERED ? wp_write_start(call, "orca", NULL, NULL, out) : progress;
    }
    if (call->shown == (uint64_t)request->steps.number) {
        wp_open_event(out, "result");
        write_agents(call, out);
        wp_call_close_reply(call, out);
        return WP_ANSWERED;
    }
    if (wp_query_poll_clock(&call->query, slice) == WP_FAILED) {
        return WP_FAILED;
    }
    uint64_t due =
        (uint64_t)wp_min((double)call->shown + request->common.every.number, request->steps.number);
    wp_progress progress = step_until(call, slice, due);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    call->shown = due;
    wp_open_event(out, "progress");
    wp_write_integer(wp_write_key(out, "step"), (int64_t)due);
    write_agents(call, out);
    wp_write(out, "}");
    return WP_EVENT;
}

static const wp_operation steer_operation = {.check = check, .advance = answer, .stream = stream};

const wp_route wp_steer_route = {
    WP_QUERY_ROUTE("steer", WP_POST),
    .help = "Move agents that avoid walls and each other.",
    .fields = {{steer_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_steer_request),
    .reply = "Steer",
    .operation = &steer_operation,
};

const wp_route wp_stream_steer_route = {
    WP_STREAM_ROUTE("steer"),
    .help = "Watch agents move, as server-sent events.",
    .fields = {{steer_fields, steer_stream_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_steer_request),
    .reply = "SteerEvent",
    .operation = &steer_operation,
};
