#include "search/search.h"

#include "search/pool.h"

bool wp_snap(const wp_space *space, wp_point point, double distance, wp_location *location)
{
    if (location->ground == WP_GROUND_WALKABLE || distance == 0) {
        return false;
    }
    wp_nearest nearest = {.distance = distance};
    space->methods->nearest(space, point, WP_ANY_COMPONENT, &nearest);
    if (nearest.count > 0) {
        *location = nearest.ties[0];
    }
    return nearest.count > 0;
}

/* WP_SEARCHING unless the ends alone settle it. */
static wp_outcome place_ends(wp_search *search)
{
    const wp_space *space = search->space;
    const wp_path_options *options = &search->options;
    wp_location *start = &search->start;
    wp_location *goal = &search->goal;
    *start = space->methods->locate(space, options->from, WP_ANY_COMPONENT);
    search->has_snapped_start = wp_snap(space, options->from, options->snap, start);
    if (start->ground != WP_GROUND_WALKABLE) {
        return start->ground == WP_GROUND_OUTSIDE ? WP_START_OUTSIDE : WP_START_BLOCKED;
    }
    *goal = space->methods->locate(space, options->to, start->component);
    search->has_snapped_goal = wp_snap(space, options->to, options->snap, goal);
    if (goal->ground != WP_GROUND_WALKABLE) {
        return goal->ground == WP_GROUND_OUTSIDE ? WP_GOAL_OUTSIDE : WP_GOAL_BLOCKED;
    }
    if (start->component != goal->component) {
        wp_location other = space->methods->locate(space, start->point, goal->component);
        *start = other.component == goal->component ? other : *start;
    }
    return start->component == goal->component ? WP_SEARCHING : WP_UNREACHABLE;
}

static wp_status begin(wp_search *search)
{
    search->outcome = WP_SEARCHING;
    search->has_loose_costs = false;
    wp_arena_reset(&search->arena);
    return search->space->methods->start(search->space, search);
}

/* Places the ends, and begins unless they settle it. */
static wp_status aim(wp_search *search)
{
    const wp_space *space = search->space;
    const wp_path_options *options = &search->options;
    search->has_snapped_goal = false;
    search->goals.count = search->tried_count = 0;
    search->shortfall = WP_FOUND;
    search->outcome = place_ends(search);
    if (search->outcome != WP_SEARCHING && options->partial &&
        search->start.ground == WP_GROUND_WALKABLE) {
        search->shortfall = search->outcome;
        search->has_snapped_goal = false;
        search->goals.distance = search->cheapest_cost = INFINITY;
        space->methods->nearest(space, options->to, search->start.component, &search->goals);
        search->goal = search->goals.count > 0 ? search->goals.ties[0] : search->start;
        return begin(search);
    }
    return search->outcome == WP_SEARCHING ? begin(search) : WP_OK;
}

wp_status wp_search_start(wp_search *search, const wp_space *space, const wp_path_options *options)
{
    search->space = wp_space_best_known(space);
    search->options = *options;
    search->optimal = false;
    search->expanded = 0;
    search->observer = NULL;
    search->stepper = NULL;
    WP_TRY(space->methods->choose(options, &search->algorithm));
    return aim(search);
}

/* Goes on to the next of the equally near goals and, after the last, back to the cheapest. */
static wp_status try_next_goal(wp_search *search)
{
    size_t tried = search->tried_count++;
    if (search->outcome == WP_FOUND && search->path.cost < search->cheapest_cost) {
        search->cheapest_cost = search->path.cost;
        search->cheapest_goal = tried;
    }
    bool is_last = search->tried_count == search->goals.count;
    if (is_last && (isinf(search->cheapest_cost) || search->cheapest_goal == tried)) {
        return WP_OK;
    }
    search->goal = search->goals.ties[is_last ? search->cheapest_goal : tried + 1];
    return begin(search);
}

static wp_status conclude(wp_search *search)
{
    /* The point that a partial path leads to is chosen by its component, and this one was wrong. */
    if (search->outcome == WP_UNREACHABLE && search->options.partial && search->space->is_coarse) {
        WP_TRY(wp_space_exact(search->space, &search->space));
        return aim(search);
    }
    bool has_more_goals = search->goals.count > 1 && search->tried_count < search->goals.count;
    bool must_fit = search->has_loose_costs && isfinite(search->options.max_cost);
    if (search->outcome == WP_FOUND && (has_more_goals || must_fit)) {
        WP_TRY(wp_search_trace(search, WP_DETAIL_NONE));
        if (must_fit && search->path.cost > wp_cost_ceiling(search->options.max_cost)) {
            search->outcome = WP_OVER_MAX_COST;
        }
    }
    return has_more_goals ? try_next_goal(search) : WP_OK;
}

wp_status wp_search_step(wp_search *search, wp_budget budget)
{
    if (search->outcome != WP_SEARCHING) {
        return WP_OK;
    }
    uint64_t allowed = search->options.max_expansions - search->expanded;
    if (budget.expansions > allowed) {
        budget.expansions = allowed;
    }
    WP_TRY(search->stepper->step(search, budget));
    if (search->outcome != WP_SEARCHING) {
        WP_TRY(conclude(search));
    }
    if (search->outcome == WP_SEARCHING && search->expanded == search->options.max_expansions) {
        search->outcome = WP_OVER_MAX_EXPANSIONS;
    }
    return search->outcome == WP_SEARCHING ? wp_search_pool_count(search) : WP_OK;
}

wp_status wp_search_trace(wp_search *search, wp_detail detail)
{
    search->path.detail = detail;
    search->path.points.count = 0;
    search->path.length = search->path.cost = 0;
    return search->stepper ? search->stepper->trace(search) : WP_OK;
}
