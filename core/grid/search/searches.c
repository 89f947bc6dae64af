#include "grid/search/searches.h"

#include "grid/search/steps.h"

wp_status wp_grid_check(const wp_space *space, const wp_path_options *options)
{
    (void)space;
    return options->goals && options->direction == WP_BACKWARD ? WP_NEEDS_PLAIN_QUERY : WP_OK;
}

wp_algorithm wp_grid_choose(const wp_space *space, const wp_path_options *options)
{
    /* Jumps would pass over the cell where the budget runs out. */
    bool needs_steps = options->partial && isfinite(options->max_cost);
    return !needs_steps && wp_jump_point_search.check(space, options) == WP_OK ? WP_ALGORITHM_JPS
                                                                               : WP_ALGORITHM_ASTAR;
}

/* A search with targets first gathers them, and then hands over to its algorithm. */
static wp_status gather(wp_search *search, wp_budget budget)
{
    wp_grid_graph *graph = search->state;
    wp_grid_targets *targets = graph->targets;
    WP_TRY(wp_grid_targets_gather(targets, budget.work));
    if (!targets->is_ready) {
        return WP_OK;
    }
    if (targets->patch_count == 0 && !targets->goals->flees) {
        search->outcome = WP_UNREACHABLE;
        return WP_OK;
    }
    return wp_run_on_graph(search, &graph->graph);
}

static wp_status trace_start(wp_search *search)
{
    const wp_graph *graph = search->state;
    return graph->refine(graph, &graph->start, 1, &search->path);
}

/* When the goal is out of reach, more hexes may be equally near to it than can be tried in turn.
 * They are all within one range of it, so a single search for that range finds the cheapest.
 * Returns NULL when memory runs out. */
static const wp_goals *merge_ties(wp_search *search)
{
    wp_goals *goals = wp_arena_allocate(&search->arena, 1, sizeof *goals + sizeof(wp_target));
    if (goals) {
        *goals = (wp_goals){.range = search->ties.distance, .count = 1};
        goals->targets[0] =
            (wp_target){{WP_SHAPE_POINT, {search->options.to.point.x, search->options.to.point.y}}};
        search->ties.count = 1;
    }
    return goals;
}

wp_status wp_grid_start(const wp_space *space, wp_search *search)
{
    static const wp_search_ops gathering = {.step = gather, .trace = trace_start};
    const wp_grid *grid = (const wp_grid *)space;
    const wp_goals *goals = search->options.goals;
    if (grid->frame.topology != WP_SQUARES && search->ties.count > 1 &&
        search->options.direction == WP_FORWARD) {
        goals = merge_ties(search);
        WP_TRY_ALLOC(goals);
    }
    wp_grid_graph *graph = wp_arena_allocate(&search->arena, 1, sizeof *graph);
    WP_TRY_ALLOC(graph);
    WP_TRY(wp_grid_graph_init(graph, grid, search, goals));
    if (search->options.algorithm == WP_ALGORITHM_AUTO) {
        wp_grid_use_canonical_steps(graph);
    } else {
        wp_grid_use_steps(graph);
    }
    if (!goals) {
        return wp_run_on_graph(search, &graph->graph);
    }
    search->search_ops = &gathering;
    search->state = graph;
    return gather(search, (wp_budget){0});
}
