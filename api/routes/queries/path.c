#include "routes/queries/path.h"

#include <math.h>

#include "navmesh/query/thin_walls.h"
#include "routes/queries/walking.h"

enum {
    WORK_PER_STEP = 64, /* some microseconds between looks at the clock */
    FARTHEST_INLINE_SNAP = 32,
    INLINE_POINTS = 2048, /* a longer path is written on a worker */
};

const wp_field wp_path_start_fields[] = {
    {WP_ARGUMENT(from, WP_POINT, "The point where the path starts."), .takes_height = true,
     .required = true},
    {0},
};

const wp_field wp_path_fields[] = {
    {WP_ARGUMENT(to, WP_POINT, "The point where the path ends, unless it has targets."),
     .takes_height = true},
    {WP_ARGUMENT(targets, WP_SHAPES, "Shapes or terrains. The path ends at the cheapest to reach."),
     .schema = "Targets", .quota = WP_QUOTA_SHAPES},
    {WP_ARGUMENT(via, WP_POINTS, "Points to pass on the way, in order."), .takes_height = true,
     .quota = WP_QUOTA_SHAPES},
    {WP_ARGUMENT(range, WP_NUMBER,
                 "Stop within this straight distance of a target, which may then be blocked."),
     .most = 1e100, WP_DEFAULT(0)},
    {WP_ARGUMENT(flee, WP_FLAG, "Get at least the range away from every target instead."),
     WP_DEFAULT(false)},
    {WP_ARGUMENT(algorithm, WP_CHOICE,
                 "The search. auto is the fastest that is optimal; a stream's default is astar, or "
                 "polyanya on a mesh."),
     .choices = wp_algorithm_names, WP_DEFAULT(WP_ALGORITHM_AUTO)},
    {WP_ARGUMENT(
         heuristic, WP_CHOICE,
         "The estimate of the cost to come. By default, the tightest that never overestimates."),
     WP_ONE_OF("octile", "euclidean", "manhattan", "chebyshev", "zero")},
    {WP_ARGUMENT(weight, WP_NUMBER, "A node's priority is its cost plus this times its estimate."),
     WP_DEFAULT(1)},
    {WP_ARGUMENT(detail, WP_CHOICE, "Which points the path lists: its turns, every cell, or none."),
     WP_ONE_OF("turns", "cells", "none"), WP_DEFAULT(WP_DETAIL_TURNS)},
    {WP_ARGUMENT(
        snap, WP_NUMBER,
        "Move a blocked or outside end to the nearest walkable point within this distance. By "
        "default the radius, and on a graph any distance.")},
    {WP_ARGUMENT(partial, WP_FLAG,
                 "Failing the goal, give the way to the reached point nearest to it."),
     WP_DEFAULT(false)},
    {WP_ARGUMENT(smooth, WP_FLAG,
                 "Cut out every waypoint that a clear line can skip at no more cost."),
     WP_DEFAULT(false), .settings = WP_ON_SQUARES | WP_ON_POLYGONS},
    {WP_ARGUMENT(max_cost, WP_NUMBER, "Give up on paths that cost more than this.")},
    {WP_ARGUMENT(max_expansions, WP_INTEGER, "Give up after expanding this many nodes.")},
    {WP_ARGUMENT(
         max_steps, WP_INTEGER,
         "A walker gives up after this many steps: by default 10,000, or 100 for random-walk on "
         "a network."),
     .most = 1e6},
    {WP_ARGUMENT(escape, WP_NUMBER,
                 "The chance that biased-walk goes on when no step gets nearer."),
     .most = 1, WP_DEFAULT(WP_DEFAULT_ESCAPE)},
    {WP_ARGUMENT(attraction, WP_NUMBER, "How strongly the goal pulls the gravity walker."),
     .most = 1e100, WP_DEFAULT(WP_DEFAULT_ATTRACTION)},
    {WP_ARGUMENT(rejection, WP_NUMBER,
                 "How strongly an obstacle pushes it, inside its bounding circle."),
     .most = 1e100, WP_DEFAULT(WP_DEFAULT_REJECTION)},
    {WP_ARGUMENT(tilt, WP_NUMBER,
                 "The exponent by which that push falls off: the smaller, the sooner."),
     .is_above_least = true, WP_DEFAULT(WP_DEFAULT_TILT)},
    {WP_ARGUMENT(step, WP_NUMBER, "The length of the gravity walker's step."),
     .is_above_least = true, .most = 1e100, WP_DEFAULT(WP_DEFAULT_STEP)},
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
static bool check_goal(wp_arguments *arguments, wp_problem *problem)
{
    wp_argument *to = &arguments->to;
    wp_argument *targets = &arguments->targets;
    if (to->origin == targets->origin) {
        return wp_fail_field(
            problem, "to", WP_INVALID,
            to->json ? "expected either \"to\" or \"targets\", found both"
                     : "\"to\" is missing. Give the point where the path ends, or \"targets\"");
    }
    *(to->origin < targets->origin ? to : targets) = (wp_argument){0};
    return !arguments->flee.flag || arguments->range.number > 0 ||
           arguments->flee.origin != WP_GIVEN ||
           wp_fail_field(problem, "range", WP_INVALID,
                         "flee needs a range above 0: how far to get away");
}

static bool has_goals(const wp_arguments *arguments)
{
    return arguments->targets.json || arguments->range.number > 0;
}

bool wp_path_read_goals(wp_query *query)
{
    const wp_arguments *arguments = query->arguments;
    wp_target target = {wp_point_shape(wp_query_position(query, &arguments->to))};
    double range = arguments->range.number;
    wp_goals_plan plan = {&target, 1, range, arguments->flee.flag && range > 0,
                          wp_query_snap(query)};
    wp_point_reader reader = wp_query_reader(query);
    return (!arguments->targets.json || wp_read_targets(&reader, arguments->targets.json, &plan)) &&
           wp_query_set_goals(query, &plan);
}

static unsigned settings_of(const wp_algorithm_def *algorithm_def)
{
    unsigned runs_on = algorithm_def->runs_on;
    return (runs_on & WP_RUNS_ON_SQUARES ? WP_ON_SQUARES : 0U) |
           (runs_on & WP_RUNS_ON_HEXES ? WP_ON_HEXES : 0U) |
           (runs_on & WP_RUNS_ON_MESHES ? WP_ON_MESH : 0U) |
           (runs_on & WP_RUNS_ON_NETWORKS ? WP_ON_NETWORK | WP_ON_GRAPH : 0U);
}

/* Refuses an algorithm that does not run here; an inherited one gives way to `auto`. */
static bool check_algorithm(wp_query *query)
{
    wp_argument *algorithm = &query->arguments->algorithm;
    const wp_algorithm_def *algorithm_def = wp_algorithm_defs[algorithm->choice];
    unsigned allowed = settings_of(algorithm_def);
    bool needs_flat = (algorithm_def->runs_on & WP_RUNS_ON_MESHES) == WP_RUNS_ON_FLAT_MESHES &&
                      query->agent.up != WP_FLAT;
    if ((allowed & query->agent.setting) && !needs_flat) {
        return true;
    }
    if (algorithm->origin == WP_INHERITED) {
        algorithm->choice = WP_ALGORITHM_AUTO;
        return true;
    }
    return wp_fail_field(query->problem, "algorithm", WP_UNSUPPORTED,
                         "%s does not run here: use auto, or %s",
                         wp_algorithm_names[algorithm->choice],
                         needs_flat ? "a flat mesh" : wp_settings_text(allowed));
}

static bool check_ordering(const wp_arguments *arguments, wp_problem *problem)
{
    const char *when = "for this algorithm: leave it out, or use algorithm=astar";
    wp_guidance guidance = wp_algorithm_defs[arguments->algorithm.choice]->guidance;
    bool estimates = guidance != WP_TAKES_NO_HEURISTIC;
    bool weighs = guidance == WP_TAKES_WEIGHTED_HEURISTIC;
    if (guidance == WP_TAKES_STRAIGHT_LINE) {
        estimates = arguments->heuristic.choice == WP_HEURISTIC_EUCLIDEAN;
        weighs = arguments->weight.number == 1;
    }
    return (estimates || wp_check_unused("heuristic", &arguments->heuristic, when, problem)) &&
           (weighs || wp_check_unused("weight", &arguments->weight, when, problem));
}

bool wp_path_check(wp_query *query)
{
    wp_arguments *arguments = query->arguments;
    if (!check_goal(arguments, query->problem)) {
        return false;
    }
    wp_setting setting = query->agent.setting;
    /* Joining a network, looking far for a cell, and marking many as goals cannot be done in
     * slices. */
    bool looks_around = arguments->partial.flag || arguments->snap.number > FARTHEST_INLINE_SNAP;
    bool marks_many = arguments->targets.json || arguments->range.number > FARTHEST_INLINE_SNAP ||
                      (arguments->range.number > 0 && !query->agent.has_whole_points);
    if (setting == WP_ON_NETWORK || marks_many || (looks_around && (setting & WP_ON_GRID))) {
        query->effort = WP_EFFORT_SLICED;
    }
    if (arguments->smooth.flag && arguments->detail.choice == WP_DETAIL_CELLS &&
        (setting & WP_ON_SQUARES) &&
        !wp_check_unused("smooth", &arguments->smooth,
                         "with detail=cells on a grid: leave one of them out", query->problem)) {
        return false;
    }
    return check_algorithm(query) && wp_walk_check(query) &&
           check_ordering(arguments, query->problem);
}

bool wp_path_start(wp_query *query, wp_algorithm fallback)
{
    const wp_arguments *arguments = query->arguments;
    wp_path_options options = wp_default_path_options();
    options.from = wp_query_position(query, &arguments->from);
    options.to = wp_query_position(query, &arguments->to);
    options.ways_out = query->ways_out;
    options.movement = query->agent.movement;
    options.algorithm =
        arguments->algorithm.json ? (wp_algorithm)arguments->algorithm.choice : fallback;
    options.weight = arguments->weight.number;
    options.snap = wp_query_snap(query);
    options.keeps_cells = arguments->detail.choice == WP_DETAIL_CELLS;
    options.partial = arguments->partial.flag;
    options.smooth =
        arguments->smooth.flag &&
        (query->agent.setting & (WP_ON_POLYGONS | (options.keeps_cells ? 0 : WP_ON_SQUARES)));
    if (wp_is_walker(options.algorithm)) {
        options.walk = wp_walk_options_of(query);
    }
    if (arguments->heuristic.json) {
        options.heuristic = (wp_heuristic)arguments->heuristic.choice;
    }
    if (arguments->max_cost.json) {
        options.max_cost = arguments->max_cost.number;
    }
    if (arguments->max_expansions.json) {
        options.max_expansions = (uint64_t)arguments->max_expansions.number;
    }
    wp_point_reader reader = wp_query_reader(query);
    wp_point_list via;
    if ((has_goals(arguments) && !wp_path_read_goals(query)) ||
        !wp_read_point_list(&reader, "via", arguments->via.json, &via)) {
        return false;
    }
    wp_indexes_choose(&query->job->index_ref, &query->agent, query->space, &options);
    options.via = via.points;
    options.via_count = via.count;
    options.goals = query->goals;
    if (!query->search) {
        query->search = wp_search_borrow(query->job->api->searches);
    }
    return wp_check(query->problem, query->search
                                        ? wp_search_start(query->search, query->space, &options)
                                        : WP_NO_MEMORY);
}

wp_progress wp_path_search(wp_query *query, const wp_slice *slice, uint64_t until_expanded)
{
    wp_search *search = query->search;
    while (search->outcome == WP_SEARCHING && search->expanded < until_expanded) {
        wp_budget budget = {WORK_PER_STEP, until_expanded - search->expanded};
        if (!wp_check(query->problem, wp_search_step(search, budget))) {
            return WP_FAILED;
        }
        if (search->outcome == WP_SEARCHING) {
            uint64_t now_ns = slice->now_ns();
            if (now_ns >= query->deadline_ns) {
                search->outcome = WP_TIMED_OUT;
            } else if (wp_slice_is_over(slice, now_ns) || wp_job_is_abandoned(query->job)) {
                return WP_PAUSED;
            }
        }
    }
    return WP_ANSWERED;
}

static void write_snapped(const wp_search *search, wp_writer *out)
{
    wp_write(wp_write_key(out, "snapped"), search->has_snapped_start ? "[\"from\"" : "[");
    if (search->has_snapped_via) {
        wp_write_separator(out);
        wp_write_string(out, "via");
    }
    if (search->has_snapped_goal && search->leg == search->asked.via_count) {
        wp_write_separator(out);
        wp_write_string(out, "to");
    }
    wp_write(out, "]");
}

static void write_reason(const wp_query *query, wp_outcome verdict, wp_writer *out)
{
    wp_write_string(wp_write_key(out, "reason"), wp_reason_names[verdict]);
    if (verdict >= WP_START_BLOCKED && verdict <= WP_GOAL_OUTSIDE) {
        wp_query_write_miss(query, out);
    }
}

static void write_links(const wp_path *path, size_t count, wp_writer *out)
{
    wp_write(wp_write_key(out, "links"), "[");
    for (size_t i = 0; i < count; i++) {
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

wp_progress wp_path_write(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_search *search = query->search;
    wp_detail detail = (wp_detail)query->arguments->detail.choice;
    bool is_found = wp_search_verdict(search) == WP_FOUND;
    bool has_path = is_found || wp_search_falls_short(search);
    bool has_links = query->linked_space.offmesh_links != NULL;
    /* A link is known by its place among the points, even if those are not shown. */
    wp_detail traced = has_links && detail == WP_DETAIL_NONE ? WP_DETAIL_TURNS : detail;
    if (has_path && !wp_check(query->problem, wp_search_trace(search, traced))) {
        return WP_FAILED;
    }
    if (has_path && search->path.points.count > INLINE_POINTS && wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    wp_write_string(wp_write_key(out, "status"), is_found   ? "found"
                                                 : has_path ? "partial"
                                                            : "none");
    if (!is_found) {
        write_reason(query, wp_search_verdict(search), out);
    }
    if (has_path && detail != WP_DETAIL_NONE && (query->agent.setting & WP_ON_POLYGONS)) {
        wp_navmesh_secure_path(query->space->ground, &search->path, query->arguments->from.point,
                               query->arguments->to.point);
    }
    if (detail != WP_DETAIL_NONE) {
        wp_write_positions(wp_write_key(out, "path"),
                           has_path ? &search->path.points : &(wp_positions){0}, query->agent.up);
    }
    wp_write_real(wp_write_key(out, "length"), has_path ? search->path.length : NAN);
    wp_write_real(wp_write_key(out, "cost"), has_path ? search->path.cost : NAN);
    if (query->arguments->targets.json) {
        wp_write_number(wp_write_key(out, "target"), is_found ? (double)search->target : NAN);
    }
    if (has_links) {
        write_links(&search->path, has_path ? search->path.links.count : 0, out);
    }
    if (search->options.snap > 0) {
        write_snapped(search, out);
    }
    wp_write_flag(wp_write_key(out, "optimal"), is_found && search->optimal);
    wp_write_string(wp_write_key(out, "algorithm"),
                    search->is_indexed ? "index" : wp_algorithm_names[search->algorithm]);
    wp_write_integer(wp_write_key(out, "expanded"), (int64_t)search->expanded);
    return WP_ANSWERED;
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    enum {
        STARTING,
        SEARCHING
    };
    if (query->phase == STARTING && !wp_path_start(query, WP_ALGORITHM_AUTO)) {
        return WP_FAILED;
    }
    query->phase = SEARCHING;
    wp_progress progress = wp_path_search(query, slice, UINT64_MAX);
    if (progress == WP_PAUSED && slice->is_backlogged) {
        /* A queue of begun searches would each need scratch memory of their own, all of it cold.
         * That costs more than doing these few microseconds again. */
        wp_search_return(query->search);
        query->search = NULL;
        query->phase = STARTING;
        query->has_begun = false;
    }
    return progress == WP_ANSWERED ? wp_path_write(query, slice, out) : progress;
}

static const wp_operation path_operation = {
    .needs = {.takes_zones = true, .takes_seed = true}, .check = wp_path_check, .advance = advance};

const wp_route wp_path_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/path",
    .name = "path",
    .help = "Find a path.",
    .fields = {{wp_path_start_fields, wp_path_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Path",
    .handle = wp_handle_query,
    .operation = &path_operation,
};
