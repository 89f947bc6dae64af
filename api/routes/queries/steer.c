/* `steer`: moves a crowd on by some steps, and its stream, which shows them. */
#include "crowd/crowd.h"
#include "query/agents.h"
#include "query/progress.h"
#include "json/shapes.h"

#define DEFAULT_RADIUS 0.5

enum {
    WORK_PER_LOOK = 128 /* some microseconds between looks at the clock */
};

enum {
    STARTING,
    STEPPING
};

static const wp_field steer_fields[] = {
    {WP_ARGUMENT(agents, WP_LIST, "Where each agent is, and what it wants."), .required = true,
     .schema = "SteerAgents", .quota = WP_QUOTA_AGENTS},
    {WP_ARGUMENT(dt, WP_NUMBER, "How many seconds a step lasts."), .least = 1e-6, .most = 1e6,
     WP_DEFAULT(0.1)},
    {WP_ARGUMENT(steps, WP_INTEGER, "How many steps to take."), WP_DEFAULT(1)},
    {WP_ARGUMENT(horizon, WP_NUMBER, "How many seconds ahead agents look for collisions."),
     .least = 1e-6, .most = 1e6, WP_DEFAULT(1)},
    {WP_ARGUMENT(
        snap, WP_NUMBER,
        "Move an agent that is not on walkable ground to the nearest within this distance. By "
        "default, its radius.")},
    {0},
};

static const wp_field steer_stream_fields[] = {
    {WP_ARGUMENT(every, WP_INTEGER, "Steps for each progress event."), .least = 1, WP_DEFAULT(1)},
    {WP_ARGUMENT(interval_ms, WP_INTEGER, "The least pause between events."), WP_DEFAULT(0),
     .quota = WP_QUOTA_INTERVAL},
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
    size_t count; /* of those that have been read */
    wp_crowd crowd;
    uint64_t shown_steps;
} steering;

static bool check(wp_query *query)
{
    return wp_query_check_setting(query, WP_ON_SQUARES | WP_ON_POLYGONS, "space", "steer") &&
           wp_check_agents(query, "give each agent a radius") &&
           wp_check_unused("diagonal", &query->arguments->diagonal,
                           "for discs, which move in any direction: leave it out",
                           query->problem) &&
           wp_check_unused("diagonal_cost", &query->arguments->diagonal_cost,
                           "on a route that has no costs: leave it out", query->problem);
}

static bool check_point(const wp_query *query, const char *name, wp_argument *given)
{
    wp_problem *problem = query->problem;
    return !given->json ||
           (wp_query_filter_check_point(&query->agent, given, problem) &&
            wp_check_coordinate(given->point.x, problem) &&
            wp_check_coordinate(given->point.y, problem)) ||
           wp_fail_within(problem, "%s", name);
}

static bool read_behavior(const agent_arguments *given, wp_crowd_agent *agent, wp_problem *problem)
{
    agent->behavior = given->behavior.json ? (wp_behavior)given->behavior.choice
                      : given->path.json   ? WP_FOLLOW
                      : given->target.json ? WP_ARRIVE
                                           : WP_STAND;
    if (agent->behavior == WP_FOLLOW) {
        return (json_array_size(given->path.json) > 0 ||
                wp_fail_field(problem, "path", WP_INVALID,
                              "follow needs a path of at least one point")) &&
               wp_check_unused("target", &given->target,
                               "for an agent that follows a path: leave it out", problem);
    }
    const char *when = "unless the behavior is follow: leave it out";
    return (given->target.json || agent->behavior == WP_STAND ||
            wp_fail_field(problem, "target", WP_INVALID, "%s needs a target",
                          behaviors[agent->behavior])) &&
           wp_check_unused("path", &given->path, when, problem) &&
           wp_check_unused("waypoint", &given->waypoint, when, problem);
}

static bool read_path(wp_query *query, const agent_arguments *given, wp_crowd_agent *agent)
{
    wp_problem *problem = query->problem;
    size_t count = given->path.json ? json_array_size(given->path.json) : 1;
    size_t limit = query->job->api->limits.max_query_shapes;
    if (count > limit) {
        return wp_fail_field(problem, "path", WP_TOO_LARGE,
                             "%zu is over the limit of %zu (--max-query-shapes)", count, limit);
    }
    if (given->waypoint.number >= (double)count) {
        return wp_fail_field(problem, "waypoint", WP_INVALID,
                             "expected the index of one of the path's %zu points, found %.0f",
                             count, given->waypoint.number);
    }
    wp_point_reader reader = wp_query_reader(query);
    wp_point_list path;
    if (!wp_allocate_point_list(&reader, count, &path)) {
        return false;
    }
    path.points[0] = wp_query_position(query, &given->target);
    for (size_t i = 0; given->path.json && i < count; i++) {
        json_t *value = json_array_get(given->path.json, i);
        wp_position own = {0};
        if (reader.map->up != WP_FLAT ? !wp_read_level_point(reader.map, value, &own, problem)
                                      : !wp_read_position(value, &own.point, problem)) {
            return wp_fail_within(problem, "path[%zu]", i);
        }
        path.points[i] = own;
    }
    agent->path = path.points;
    agent->path_count = count;
    agent->waypoint = given->waypoint.json ? (size_t)given->waypoint.number : WP_ANY_WAYPOINT;
    return true;
}

/* An agent that only an avoided shape keeps from standing where it is walks out of that. */
static void send_out(const wp_query *query, wp_position position, double snap,
                     wp_crowd_agent *agent)
{
    const wp_space *whole = query->linked_space.space->ground;
    wp_location start = wp_locate(whole, position, WP_ANY_COMPONENT);
    bool is_snapped = wp_snap(whole, position, snap, &start);
    if (start.ground == WP_GROUND_WALKABLE &&
        wp_snap(query->space->ground, position, INFINITY, &agent->at)) {
        agent->is_leaving = true;
        agent->exit = agent->at.point;
        agent->at.point = is_snapped ? start.point : position.point;
    }
}

static bool place(const wp_query *query, const agent_arguments *given, wp_crowd_agent *agent)
{
    const wp_space *ground = query->space->ground;
    double snap =
        wp_number_or(&query->arguments->snap, wp_max(agent->radius, wp_query_snap(query)));
    wp_position position = wp_query_position(query, &given->position);
    agent->at = wp_locate(ground, position, WP_ANY_COMPONENT);
    if (agent->at.ground == WP_GROUND_WALKABLE && (query->agent.setting & WP_ON_GRID)) {
        agent->at.point = position.point;
    }
    wp_snap(ground, position, snap, &agent->at);
    if (agent->at.ground != WP_GROUND_WALKABLE && query->space != query->linked_space.space) {
        send_out(query, position, snap, agent);
    }
    if (agent->at.ground == WP_GROUND_WALKABLE) {
        return true;
    }
    wp_fail_field(query->problem, "position", WP_INVALID,
                  "%s is %s: with a greater snap, the agent is moved to walkable ground",
                  wp_json_show(given->position.json).text,
                  agent->at.ground == WP_GROUND_BLOCKED ? "blocked" : "outside the map");
    return query->agent.up != WP_FLAT && wp_fail_with_bounds(query->problem, query->agent.map);
}

static bool read_agent(wp_query *query, json_t *item, wp_crowd_agent *agent)
{
    static const wp_fields fields = {{agent_fields}};
    wp_problem *problem = query->problem;
    agent_arguments given = {0};
    if (!wp_fields_read(&fields, &given, item, problem) ||
        !wp_fields_complete(&fields, &given, problem) ||
        !check_point(query, "position", &given.position) ||
        !check_point(query, "velocity", &given.velocity) ||
        !check_point(query, "target", &given.target)) {
        return false;
    }
    double inset = query->agent.space_key.radius;
    *agent = (wp_crowd_agent){.velocity = given.velocity.point,
                              .radius = given.radius.json ? given.radius.number
                                        : inset > 0       ? inset
                                                          : DEFAULT_RADIUS,
                              .max_speed = given.max_speed.number};
    return read_behavior(&given, agent, problem) && read_path(query, &given, agent) &&
           place(query, &given, agent);
}

static bool read_next(wp_query *query, json_t *item, size_t index)
{
    steering *own = query->state;
    return read_agent(query, item, &own->agents[index]);
}

/* Reads the agents and begins the crowd, unless that has been done. */
static wp_progress prepare(wp_query *query, const wp_slice *slice)
{
    const wp_arguments *given = query->arguments;
    steering *own = query->state ? query->state : wp_query_create_state(query, sizeof *own);
    if (!own || own->crowd.agents) {
        return own ? WP_ANSWERED : WP_FAILED;
    }
    size_t count = json_array_size(given->agents.json);
    own->agents =
        own->agents ? own->agents : wp_arena_allocate(&query->arena, count, sizeof(wp_crowd_agent));
    wp_progress progress = wp_check_memory(query->problem, own->agents)
                               ? wp_read_agents(query, slice, read_next, &own->count)
                               : WP_FAILED;
    wp_crowd_options options = {query->space->ground, query->agent.space_key.radius,
                                given->dt.number, given->horizon.number};
    return progress != WP_ANSWERED ||
                   wp_check(query->problem, wp_crowd_start(&own->crowd, &options, own->agents,
                                                           count, &query->arena))
               ? progress
               : WP_FAILED;
}

static wp_progress step_until(wp_query *query, const wp_slice *slice, uint64_t step_count)
{
    wp_crowd *crowd = &((steering *)query->state)->crowd;
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && crowd->step_count < step_count) {
        wp_crowd_advance(crowd, WORK_PER_LOOK);
        progress = crowd->step_count < step_count ? wp_query_mind_time(query, slice) : progress;
    }
    return progress;
}

static void write_agents(const wp_query *query, wp_writer *out)
{
    const steering *own = query->state;
    wp_up up = query->agent.up;
    wp_write(wp_write_key(out, "agents"), "[");
    for (const wp_crowd_agent *agent = own->agents; agent < own->agents + own->count; agent++) {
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

static wp_progress steer(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_progress progress = prepare(query, slice);
    if (progress == WP_ANSWERED) {
        progress = step_until(query, slice, (uint64_t)query->arguments->steps.number);
    }
    if (progress == WP_ANSWERED) {
        write_agents(query, out);
    }
    return progress;
}

static const wp_operation steer_operation = {.check = check, .advance = steer};

const wp_route wp_steer_route = {
    .methods = WP_POST,
    .path = "/v1/maps/{id}/steer",
    .name = "steer",
    .help = "Move agents that avoid walls and each other.",
    .fields = {{steer_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Steer",
    .handle = wp_handle_query,
    .operation = &steer_operation,
};

static wp_progress stream(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    const wp_arguments *given = query->arguments;
    if (query->phase == STARTING) {
        wp_progress progress = prepare(query, slice);
        query->phase = progress == WP_ANSWERED ? STEPPING : STARTING;
        return progress == WP_ANSWERED ? wp_write_start(query, "orca", NULL, NULL, out) : progress;
    }
    steering *own = query->state;
    if (own->shown_steps == (uint64_t)given->steps.number) {
        wp_open_event(out, "result");
        write_agents(query, out);
        wp_query_close_reply(query, out);
        return WP_ANSWERED;
    }
    uint64_t due =
        (uint64_t)wp_min((double)own->shown_steps + given->every.number, given->steps.number);
    wp_progress progress =
        wp_query_mind_time(query, slice) == WP_FAILED ? WP_FAILED : step_until(query, slice, due);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    own->shown_steps = due;
    wp_open_event(out, "progress");
    wp_write_integer(wp_write_key(out, "step"), (int64_t)due);
    write_agents(query, out);
    wp_write(out, "}");
    return WP_EVENT;
}

static const wp_operation steer_stream_operation = {.check = check, .advance = stream};

const wp_route wp_stream_steer_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/steer/stream",
    .name = "stream_steer",
    .help = "Watch agents move, as server-sent events.",
    .fields = {{steer_fields, steer_stream_fields, wp_movement_fields, wp_query_fields}},
    .reply = "SteerEvent",
    .handle = wp_handle_stream,
    .operation = &steer_stream_operation,
    .is_stream = true,
};
