#include "search/search.h"

#include "search/pool.h"

/* WP_SEARCHING unless the ends alone settle it. */
static wp_outcome judge_ends(const wp_space *space, const wp_path_options *options)
{
    wp_location start = space->methods->locate(space, options->from);
    if (start.ground != WP_GROUND_WALKABLE) {
        return start.ground == WP_GROUND_OUTSIDE ? WP_START_OUTSIDE : WP_START_BLOCKED;
    }
    wp_location goal = space->methods->locate(space, options->to);
    if (goal.ground != WP_GROUND_WALKABLE) {
        return goal.ground == WP_GROUND_OUTSIDE ? WP_GOAL_OUTSIDE : WP_GOAL_BLOCKED;
    }
    return start.component == goal.component ? WP_SEARCHING : WP_UNREACHABLE;
}

wp_status wp_search_start(wp_search *search, const wp_space *space, const wp_path_options *options)
{
    search->options = *options;
    search->optimal = false;
    search->expanded = 0;
    search->observer = NULL;
    search->stepper = NULL;
    search->open.count = 0;
    wp_arena_reset(&search->arena);

    WP_TRY(space->methods->choose(options, &search->algorithm));
    search->outcome = judge_ends(space, options);
    return search->outcome == WP_SEARCHING ? space->methods->start(space, search) : WP_OK;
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
