/* The path route, and its stream. */
#include "routes/queries/path.h"

#include "query/progress.h"
#include "routes/queries/walking.h"

enum {
    FARTHEST_INLINE_SNAP = 32,
};

#define ROW(...) WP_ROW(wp_path_request, __VA_ARGS__)

static const wp_field start_fields[] = {
    {ROW(from, WP_POINT, "The point where the path starts."), .takes_height = true,
     .required = true},
    {0},
};

const wp_field wp_path_fields[] = {
    {ROW(to, WP_POINT, "The point where the path ends, unless it has targets."),
     .takes_height = true},
    {ROW(targets, WP_SHAPES, "Shapes or terrains. The path ends at the cheapest to reach."),
     .schema = "Targets", .quota = WP_QUOTA_SHAPES},
    {ROW(via, WP_POINTS, "Points to pass on the way, in order."), .takes_height = true,
     .quota = WP_QUOTA_SHAPES},
    {ROW(range, WP_NUMBER,
         "Stop within this straight distance of a target, which may then be blocked."),
     .most = 1e100, WP_DEFAULT(0)},
    {ROW(flee, WP_FLAG, "Get at least the range away from every target instead."),
     WP_DEFAULT(false)},
    {ROW(algorithm, WP_CHOICE,
         "The search. auto is the fastest that is optimal; a stream's default is astar, or "
         "polyanya on a mesh."),
     .choices = wp_algorithm_names, WP_DEFAULT(WP_ALGORITHM_AUTO)},
    {ROW(heuristic, WP_CHOICE,
         "The estimate of the cost to come. By default, the tightest that never overestimates."),
     WP_ONE_OF("octile", "euclidean", "manhattan", "chebyshev", "zero")},
    {ROW(weight, WP_NUMBER, "A node's priority is its cost plus this times its estimate."),
     WP_DEFAULT(1)},
    {ROW(detail, WP_CHOICE, "Which points the path lists: its turns, every cell, or none."),
     WP_ONE_OF("turns", "cells", "none"), WP_DEFAULT(WP_DETAIL_TURNS)},
    {ROW(snap, WP_NUMBER,
         "Move a blocked or outside end to the nearest walkable point within this distance. By "
         "default the radius, and on a graph any distance.")},
    {ROW(partial, WP_FLAG, "Failing the goal, give the way to the reached point nearest to it."),
     WP_DEFAULT(false)},
    {ROW(smooth, WP_FLAG, "Cut out every waypoint that a clear line can skip at no more cost."),
     WP_DEFAULT(false), .spaces = WP_ON_SQUARES | WP_ON_POLYGONS},
    {ROW(max_cost, WP_NUMBER, "Give up on paths that cost more than this.")},
    {ROW(max_expansions, WP_INTEGER, "Give up after expanding this many nodes.")},
    {ROW(max_steps, WP_INTEGER,
         "A walker gives up after this many steps: by default 10,000, or 100 for random-walk on "
         "a network."),
     .most = 1e6},
    {ROW(escape, WP_NUMBER, "The chance that biased-walk goes on when no step gets nearer."),
     .most = 1, WP_DEFAULT(WP_DEFAULT_ESCAPE)},
    {ROW(attraction, WP_NUMBER, "How strongly the goal pulls the gravity walker."), .most = 1e100,
     WP_DEFAULT(WP_DEFAULT_ATTRACTION)},
    {ROW(rejection, WP_NUMBER, "How strongly an obstacle pushes it, inside its bounding circle."),
     .most = 1e100, WP_DEFAULT(WP_DEFAULT_REJECTION)},
    {ROW(tilt, WP_NUMBER, "The exponent by which that push falls off: the smaller, the sooner."),
     .is_above_least = true, WP_DEFAULT(WP_DEFAULT_TILT)},
    {ROW(step, WP_NUMBER, "The length of the gravity walker's step."), .is_above_least = true,
     .most = 1e100, WP_DEFAULT(WP_DEFAULT_STEP)},
    {0},
};

const char *const wp_reason_names[] = {
    [WP_UNREACHABLE] = "unreachable",
    [WP_START_BLOCKED] = "start_blocked",
    [WP_GOAL_BLOCKED] = "goal_blocked",
    [WP_START_OUTSIDE] = "start_outside",
    [WP_GOAL_OUTSIDE] = "goal_outside",
    [WP_OVER_MAX_COST] = "max_cost",
    [WP_OVER_MAX_EXPANSIONS] = "max_expansions",
    [WP_TIMED_OUT] = "timeout",
    [WP_GAVE_UP] = "gave_up",
};

/* A query's own goal takes the place of one from a batch's defaults. */
static bool check_goal(wp_path_request *request, wp_problem *problem)
{
    wp_argument *to = &request->to;
    wp_argument *targets = &request->targets;
    if (to->origin == targets->origin) {
        return wp_fail_field(
            problem, "to", WP_INVALID,
            wp_is_set(to)
                ? "expected either \"to\" or \"targets\", found both"
                : "\"to\" is missing. Give the point where the path ends, or \"targets\"");
    }
    wp_argument *weaker = to->origin < targets->origin ? to : targets;
    *weaker = (wp_argument){0};
    if (request->flee.flag && request->flee.origin == WP_GIVEN && request->range.number == 0) {
        return wp_fail_field(problem, "range", WP_INVALID,
                             "flee needs a range above 0: how far to get away");
    }
    return true;
}

static unsigned spaces_of(const wp_algorithm_def *algorithm_def)
{
    unsigned runs_on = algorithm_def->runs_on;
    return (runs_on & WP_RUNS_ON_SQUARES ? WP_ON_SQUARES : 0U) |
           (runs_on & WP_RUNS_ON_HEXES ? WP_ON_HEXES : 0U) |
           (runs_on & WP_RUNS_ON_MESHES ? WP_ON_MESH : 0U) |
           (runs_on & WP_RUNS_ON_NETWORKS ? WP_ON_NETWORK | WP_ON_GRAPH : 0U);
}

/* Refuses an algorithm that does not run here. An inherited one gives way to `auto`. */
static bool check_algorithm(const wp_call *call, wp_argument *algorithm)
{
    const wp_query_filter *filter = &call->query.filter;
    const wp_algorithm_def *algorithm_def = wp_algorithm_defs[algorithm->choice];
    unsigned allowed = spaces_of(algorithm_def);
    bool needs_flat = (algorithm_def->runs_on & WP_RUNS_ON_MESHES) == WP_RUNS_ON_FLAT_MESHES &&
                      wp_filter_is_on_level(filter);
    if ((allowed & filter->space_mask) && !needs_flat) {
        return true;
    }
    if (algorithm->origin == WP_INHERITED) {
        algorithm->choice = WP_ALGORITHM_AUTO;
        return true;
    }
    return wp_fail_field(call->problem, "algorithm", WP_UNSUPPORTED,
                         "%s does not run here: use auto, or %s",
                         wp_algorithm_names[algorithm->choice],
                         needs_flat ? "a flat mesh" : wp_space_mask_text(allowed));
}

static bool check_ordering(const wp_path_request *request, wp_problem *problem)
{
    const char *when = "for this algorithm: leave it out, or use algorithm=astar";
    wp_guidance guidance = wp_algorithm_defs[request->algorithm.choice]->guidance;
    bool estimates = guidance != WP_TAKES_NO_HEURISTIC;
    bool weighs = guidance == WP_TAKES_WEIGHTED_HEURISTIC;
    if (guidance == WP_TAKES_STRAIGHT_LINE) {
        estimates = request->heuristic.choice == WP_HEURISTIC_EUCLIDEAN;
        weighs = request->weight.number == 1;
    }
    return (estimates || wp_check_unused("heuristic", &request->heuristic, when, problem)) &&
           (weighs || wp_check_unused("weight", &request->weight, when, problem));
}

/* Joining a network, looking far for a cell and marking many as goals cannot be done in slices. */
static bool may_start_slowly(const wp_query_filter *filter, const wp_path_request *request)
{
    bool looks_around = request->partial.flag || request->snap.number > FARTHEST_INLINE_SNAP;
    bool marks_many = wp_is_set(&request->targets) ||
                      request->range.number > FARTHEST_INLINE_SNAP ||
                      (request->range.number > 0 && !filter->has_whole_points);
    return filter->space_mask == WP_ON_NETWORK || marks_many ||
           (looks_around && (filter->space_mask & WP_ON_GRID));
}

bool wp_path_check(wp_call *call)
{
    wp_path_request *request = call->request;
    wp_query *query = &call->query;
    if (!check_goal(request, call->problem)) {
        return false;
    }
    query->snap = wp_number_or(&request->snap, query->snap);
    call->start = wp_position_or_null(&request->from);
    if (may_start_slowly(&query->filter, request)) {
        call->effort = WP_EFFORT_SLICED;
    }
    if (request->smooth.flag && request->detail.choice == WP_DETAIL_CELLS &&
        (query->filter.space_mask & WP_ON_SQUARES) &&
        !wp_check_unused("smooth", &request->smooth,
                         "with detail=cells on a grid: leave one of them out", call->problem)) {
        return false;
    }
    return check_algorithm(call, &request->algorithm) && wp_walk_check(call) &&
           check_ordering(request, call->problem);
}

bool wp_path_read_lists(wp_call *call)
{
    wp_path_request *request = call->request;
    wp_point_reader reader = wp_call_reader(call);
    return wp_read_targets(&reader, &request->targets) &&
           wp_read_point_list(&reader, "via", &request->via);
}

static void write_snapped(const wp_path_result *result, wp_writer *out)
{
    wp_write(wp_write_key(out, "snapped"), result->has_snapped_start ? "[\"from\"" : "[");
    if (result->has_snapped_via) {
        wp_write_separator(out);
        wp_write_string(out, "via");
    }
    if (result->has_snapped_goal) {
        wp_write_separator(out);
        wp_write_string(out, "to");
    }
    wp_write(out, "]");
}

static void write_links(const wp_path *path, wp_writer *out)
{
    wp_write(wp_write_key(out, "links"), "[");
    for (size_t i = 0; i < path->links.count; i++) {
        const wp_link_taken *link = &path->links.items[i];
        wp_write_separator(out);
        wp_write(out, "{\"id\":");
        if (link->id) {
            wp_write_string(out, link->id);
        } else {
            wp_write(out, "null");
        }
        wp_write_integer(wp_write_key(out, "path_index"), (int64_t)link->point);
        wp_write(out, "}");
    }
    wp_write(out, "]");
}

static void write_result(const wp_call *call, const wp_path_result *result, wp_writer *out)
{
    static const wp_path no_path = {.length = NAN, .cost = NAN};
    const wp_path_request *request = call->request;
    const wp_path *path = result->path ? result->path : &no_path;
    bool is_found = result->outcome == WP_FOUND;
    if (is_found) {
        wp_write(wp_write_key(out, "status"), "\"found\"");
    } else {
        wp_write_string(wp_write_key(out, "status"), result->path ? "partial" : "none");
        wp_write_string(wp_write_key(out, "reason"), wp_reason_names[result->outcome]);
    }
    if (result->outcome >= WP_START_BLOCKED && result->outcome <= WP_GOAL_OUTSIDE) {
        wp_call_write_miss(call, out);
    }
    if (request->detail.choice != WP_DETAIL_NONE) {
        wp_write_positions(wp_write_key(out, "path"), &path->points, call->query.filter.up);
    }
    wp_write_real(wp_write_key(out, "length"), path->length);
    wp_write_real(wp_write_key(out, "cost"), path->cost);
    if (wp_is_set(&request->targets)) {
        wp_write_number(wp_write_key(out, "target"), is_found ? (double)result->target : NAN);
    }
    if (call->query.linked_space.offmesh_links) {
        write_links(path, out);
    }
    if (result->may_snap) {
        write_snapped(result, out);
    }
    wp_write_flag(wp_write_key(out, "optimal"), result->is_optimal);
    wp_write_string(wp_write_key(out, "algorithm"), result->algorithm);
    wp_write_integer(wp_write_key(out, "expanded"), (int64_t)result->expanded);
}

static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    wp_path_result result;
    wp_progress progress = wp_query_path(&call->query, call->request, slice, &result);
    if (progress == WP_ANSWERED) {
        write_result(call, &result, out);
    }
    return progress;
}

static void discard_forces(void *state)
{
    WP_ARRAY_FREE((wp_force_list *)state);
}

static wp_progress stream_start(wp_call *call, wp_writer *out)
{
    const wp_path_request *request = call->request;
    wp_query *query = &call->query;
    bool is_on_mesh = query->filter.space_mask == WP_ON_MESH;
    if (!wp_query_start_path(query, request, is_on_mesh ? WP_ALGORITHM_AUTO : WP_ALGORITHM_ASTAR)) {
        return WP_FAILED;
    }
    wp_search *search = query->search;
    search->observer = &query->observer;
    if (search->algorithm == WP_ALGORITHM_GRAVITY) {
        query->observer.forces =
            wp_query_create_state(query, sizeof(wp_force_list), discard_forces);
        if (!query->observer.forces) {
            return WP_FAILED;
        }
    }
    call->phase = WP_STREAM_RUNNING;
    return wp_write_start(call, wp_algorithm_names[search->algorithm], &request->from, &request->to,
                          out);
}

static wp_progress stream_progress(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    wp_query *query = &call->query;
    wp_search *search = query->search;
    uint64_t every = wp_expansions_per_event(call);
    uint64_t seen = query->observer.closed.count;
    wp_progress progress =
        wp_query_search_path(query, slice, search->expanded + (every > seen ? every - seen : 0));
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_detail detail = search->options.keeps_cells ? WP_DETAIL_CELLS : WP_DETAIL_TURNS;
    if (!wp_query_check(query, wp_search_trace(search, detail))) {
        return WP_FAILED;
    }
    if (search->outcome != WP_SEARCHING) {
        call->phase = WP_STREAM_ENDING;
    }
    return wp_write_progress(call, search->expanded, &search->path, out);
}

static wp_progress stream(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    if (call->phase == WP_STREAM_STARTING) {
        return stream_start(call, out);
    }
    if (call->phase == WP_STREAM_RUNNING) {
        return stream_progress(call, slice, out);
    }
    wp_open_event(out, "result");
    wp_progress progress = answer(call, slice, out);
    wp_call_close_reply(call, out);
    return progress;
}

static const wp_operation path_operation = {.needs = {.takes_zones = true, .takes_seed = true},
                                            .check = wp_path_check,
                                            .read_lists = wp_path_read_lists,
                                            .advance = answer,
                                            .stream = stream};

const wp_route wp_path_route = {
    WP_QUERY_ROUTE("path", WP_GET | WP_POST),
    .help = "Find a path.",
    .fields = {{start_fields, wp_path_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_path_request),
    .reply = "Path",
    .operation = &path_operation,
};

const wp_route wp_stream_path_route = {
    WP_STREAM_ROUTE("path"),
    .help = "Find a path step by step, as server-sent events.",
    .fields = {{start_fields, wp_path_fields, wp_stream_fields, wp_movement_fields,
                wp_query_fields}},
    .request_size = sizeof(wp_path_request),
    .reply = "PathEvent",
    .operation = &path_operation,
};
