#include "engine/queries/path.h"

#include "navmesh/query/thin_walls.h"

enum {
    WORK_PER_STEP = 64,   /* some microseconds between looks at the clock */
    INLINE_POINTS = 2048, /* a longer path is given out on a worker */
};

bool wp_query_set_path_goals(wp_query *query, const wp_path_request *request)
{
    wp_target point = {wp_point_shape(request->to.position)};
    double range = request->range.number;
    wp_goals_plan plan = {&point, 1, range, request->flee.flag && range > 0, query->snap};
    if (wp_is_set(&request->targets)) {
        plan.targets = request->targets.targets.items;
        plan.count = request->targets.targets.count;
    }
    return wp_query_set_goals(query, &plan);
}

static wp_walk_options walk_options_of(const wp_query *query, const wp_path_request *request)
{
    const wp_map *map = query->filter.map;
    bool hops = request->algorithm.choice == WP_ALGORITHM_RANDOM_WALK &&
                (query->filter.space_mask & (WP_ON_NETWORK | WP_ON_GRAPH));
    double usual_steps = hops ? WP_DEFAULT_NETWORK_STEPS : WP_DEFAULT_MAX_STEPS;
    wp_walk_options options = {
        .seed = (uint64_t)request->common.movement.seed.number,
        .max_steps = (uint64_t)wp_number_or(&request->max_steps, usual_steps),
        .escape = request->escape.number,
        .attraction = request->attraction.number,
        .rejection = request->rejection.number,
        .tilt = request->tilt.number,
        .step = request->step.number,
        .features = map->world ? &map->features : NULL,
        .radius = query->filter.space_key.radius,
    };
    if (query->has_overlay) {
        options.avoid = query->view.overlay.avoid;
        options.avoid_count = query->view.overlay.avoid_count;
    }
    return options;
}

bool wp_query_start_path(wp_query *query, const wp_path_request *request, wp_algorithm fallback)
{
    bool has_goals = wp_is_set(&request->targets) || request->range.number > 0;
    if (has_goals && !wp_query_set_path_goals(query, request)) {
        return false;
    }
    wp_path_options options =
        wp_query_path_options(query, request->from.position, request->to.position);
    options.goals = query->goals;
    options.via = request->via.list.points;
    options.via_count = request->via.list.count;
    options.algorithm =
        wp_is_set(&request->algorithm) ? (wp_algorithm)request->algorithm.choice : fallback;
    options.weight = request->weight.number;
    options.max_cost = wp_number_or(&request->max_cost, options.max_cost);
    options.keeps_cells = request->detail.choice == WP_DETAIL_CELLS;
    options.partial = request->partial.flag;
    unsigned smoothable = options.keeps_cells ? WP_ON_POLYGONS : WP_ON_POLYGONS | WP_ON_SQUARES;
    options.smooth = request->smooth.flag && (query->filter.space_mask & smoothable);
    if (wp_is_walker(options.algorithm)) {
        options.walk = walk_options_of(query, request);
    }
    if (wp_is_set(&request->heuristic)) {
        options.heuristic = (wp_heuristic)request->heuristic.choice;
    }
    if (wp_is_set(&request->max_expansions)) {
        options.max_expansions = (uint64_t)request->max_expansions.number;
    }
    query->is_searching = true;
    return wp_query_borrow_search(query) &&
           wp_query_check(query, wp_search_start(query->search, query->space, &options));
}

wp_progress wp_query_search_path(wp_query *query, const wp_slice *slice, uint64_t until_expanded)
{
    WP_ASSERT(query->is_searching);
    wp_search *search = query->search;
    while (search->outcome == WP_SEARCHING && search->expanded < until_expanded) {
        wp_budget budget = {WORK_PER_STEP, until_expanded - search->expanded};
        if (!wp_query_check(query, wp_search_step(search, budget))) {
            return WP_FAILED;
        }
        if (search->outcome == WP_SEARCHING) {
            uint64_t now_ns = slice->now_ns();
            if (now_ns >= query->deadline_ns) {
                search->outcome = WP_TIMED_OUT;
            } else if (wp_query_should_pause(query, slice, now_ns)) {
                return WP_PAUSED;
            }
        }
    }
    return WP_ANSWERED;
}

bool wp_query_finish_path(wp_query *query, wp_detail detail, wp_path_result *result)
{
    wp_search *search = query->search;
    WP_ASSERT(search->outcome != WP_SEARCHING);
    wp_outcome outcome = wp_search_verdict(search);
    bool has_path = outcome == WP_FOUND || wp_search_falls_short(search);
    /* A link is known by its place among the points, even if those are not shown. */
    if (detail == WP_DETAIL_NONE && query->linked_space.offmesh_links) {
        detail = WP_DETAIL_TURNS;
    }
    if (has_path && !wp_query_check(query, wp_search_trace(search, detail))) {
        return false;
    }
    *result = (wp_path_result){
        .outcome = outcome,
        .path = has_path ? &search->path : NULL,
        .target = search->target,
        .may_snap = search->options.snap > 0,
        .has_snapped_start = search->has_snapped_start,
        .has_snapped_via = search->has_snapped_via,
        .has_snapped_goal = search->has_snapped_goal && search->leg == search->asked.via_count,
        .is_optimal = outcome == WP_FOUND && search->optimal,
        .algorithm = search->is_indexed ? "index" : wp_algorithm_names[search->algorithm],
        .expanded = search->expanded};
    return true;
}

wp_progress wp_query_path(wp_query *query, const wp_path_request *request, const wp_slice *slice,
                          wp_path_result *result)
{
    if (!query->is_searching && !wp_query_start_path(query, request, WP_ALGORITHM_AUTO)) {
        return WP_FAILED;
    }
    wp_progress progress = wp_query_search_path(query, slice, UINT64_MAX);
    if (progress == WP_PAUSED && slice->is_backlogged) {
        /* A queue of begun searches would each need scratch memory of their own, all of it cold.
         * That costs more than doing these few microseconds again. */
        wp_search_return(query->search);
        query->search = NULL;
        query->is_searching = query->has_begun = false;
    }
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_detail detail = (wp_detail)request->detail.choice;
    if (!wp_query_finish_path(query, detail, result)) {
        return WP_FAILED;
    }
    if (result->path && result->path->points.count > INLINE_POINTS && wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    if (result->path && detail != WP_DETAIL_NONE && (query->filter.space_mask & WP_ON_POLYGONS)) {
        wp_navmesh_secure_path(query->space->ground, &query->search->path, request->from.point,
                               request->to.point);
    }
    return WP_ANSWERED;
}
