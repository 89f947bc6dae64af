#include "grid/search/search_graph.h"

#include "grid/search/refine.h"

WP_INLINE const wp_grid_graph *grid_graph_of(const wp_graph *base)
{
    return (const wp_grid_graph *)base;
}

WP_INLINE wp_cell cell_of(const wp_graph *base, wp_node node)
{
    return wp_cell_at(&grid_graph_of(base)->move_model.layout, node);
}

static wp_point point_of(const wp_graph *base, wp_node node)
{
    return wp_cell_centre(&grid_graph_of(base)->grid->frame, cell_of(base, node));
}

WP_WIDE static double estimate_by_even_sides(const wp_graph *base, wp_node node)
{
    return wp_measure_sides(&grid_graph_of(base)->heuristic, cell_of(base, node),
                            grid_graph_of(base)->goal, true);
}

static double estimate_by_line(const wp_graph *base, wp_node node)
{
    return wp_measure_line(&grid_graph_of(base)->heuristic, cell_of(base, node),
                           grid_graph_of(base)->goal);
}

static double estimate_by_metric(const wp_graph *base, wp_node node)
{
    return wp_measure(&grid_graph_of(base)->heuristic, cell_of(base, node),
                      grid_graph_of(base)->goal);
}

static double estimate_to_targets(const wp_graph *base, wp_node node)
{
    const wp_grid_graph *graph = grid_graph_of(base);
    wp_grid_targets *targets = graph->targets;
    double whole =
        wp_grid_targets_distance(targets, &graph->heuristic, cell_of(base, node), INFINITY);
    return isinf(whole)
               ? 0
               : wp_max(whole - graph->range_rate * wp_cost_ceiling(targets->goals->range), 0);
}

static double shortfall(const wp_graph *base, wp_node node)
{
    wp_grid_targets *targets = grid_graph_of(base)->targets;
    double limit = targets->goals->flees ? targets->goals->range : INFINITY;
    return wp_goals_shortfall(targets->goals, wp_grid_targets_distance(targets, &targets->ruler,
                                                                       cell_of(base, node), limit));
}

static double estimate_fleeing(const wp_graph *base, wp_node node)
{
    return grid_graph_of(base)->range_rate * shortfall(base, node);
}

static bool is_goal(const wp_graph *base, wp_node node, size_t *target)
{
    return wp_grid_is_goal(grid_graph_of(base)->targets, cell_of(base, node), target);
}

static uint32_t end_at(const wp_graph *base, wp_node node)
{
    const wp_grid_graph *graph = grid_graph_of(base);
    return node != base->start && wp_grid_stops(graph->grid, cell_of(base, node))
               ? WP_NO_END
               : wp_offmesh_links_first_end(graph->options->movement.offmesh_links, node);
}

static bool is_passable(const wp_graph *base, wp_node node)
{
    return !wp_grid_stops(grid_graph_of(base)->grid, cell_of(base, node));
}

static double entry_cost(const wp_graph *base, wp_node from, wp_node to)
{
    return wp_grid_entry_cost(grid_graph_of(base)->grid, from, to);
}

/* The least ratio of a step's cost to the straight distance between its centres. Two cells on a
 * diagonal have every kind of step between them. */
static double least_rate(const wp_move_model *move_model)
{
    const wp_frame *frame = &move_model->grid->frame;
    double least = INFINITY;
    for (wp_cell cell = {0, 0}; cell.x < 2; cell.x++, cell.y++) {
        wp_moves moves =
            wp_joining_moves(frame->topology, move_model->rule != WP_DIAGONAL_NEVER, cell);
        for (; moves != 0; moves &= moves - 1) {
            wp_point next = wp_cell_centre(frame, wp_cell_after(cell, __builtin_ctz(moves)));
            least = wp_min(least, move_model->lengths[__builtin_ctz(moves)] /
                                      wp_distance(wp_cell_centre(frame, cell), next));
        }
    }
    return least * move_model->prices.least;
}

/* The greatest ratio of a metric's distance to the ruler's. */
static double steepest_rate(const wp_metric *metric, const wp_metric *ruler)
{
    const double *sides = ruler->long_rates;
    if (metric->kind == ruler->kind) {
        return metric->long_rates[0] / sides[0];
    }
    if (ruler->kind == WP_BY_HEXES) {
        return wp_measure(metric, (wp_cell){0, 0}, (wp_cell){1, 1}) / sides[0];
    }
    double steepest = 0;
    for (size_t i = 0; i < 2; i++) {
        wp_point slope = {metric->long_rates[i] / sides[i], metric->short_rates[i] / sides[1 - i]};
        steepest = wp_max(steepest, wp_distance((wp_point){0, 0}, slope));
    }
    return steepest;
}

/* The least ratio of a step's cost to the ruler's distance. */
static double fleeing_rate(const wp_move_model *move_model)
{
    return move_model->grid->frame.topology == WP_SQUARES ? least_rate(move_model)
                                                          : move_model->prices.least;
}

static wp_status aim_at_targets(wp_grid_graph *graph, wp_search *search, const wp_goals *goals)
{
    graph->targets = wp_arena_allocate(&search->arena, 1, sizeof *graph->targets);
    WP_TRY_ALLOC(graph->targets);
    WP_TRY(wp_grid_targets_begin(graph->targets, graph->grid, goals, &search->arena));
    graph->goal = (wp_cell){-2, -2};
    graph->graph.goal = WP_NO_NODE;
    graph->graph.is_goal = is_goal;
    graph->graph.shortfall = shortfall;
    graph->graph.estimate = goals->flees ? estimate_fleeing : estimate_to_targets;
    graph->graph.consistent |= goals->flees;
    graph->range_rate = goals->flees && search->options.heuristic != WP_HEURISTIC_ZERO
                            ? fleeing_rate(&graph->move_model)
                            : steepest_rate(&graph->heuristic, &graph->targets->ruler);
    return WP_OK;
}

/* The cost, in steps across, that the heuristic gives the way to a diagonal neighbour. */
static double estimated_diagonal(wp_heuristic heuristic, const wp_move_model *move_model,
                                 double aspect, double actual)
{
    switch (heuristic) {
    case WP_HEURISTIC_OCTILE:
        return move_model->grid->frame.topology == WP_SQUARES ? move_model->diagonal : WP_SQRT2;
    case WP_HEURISTIC_EUCLIDEAN:
        return aspect == 1 ? WP_SQRT2 : move_model->diagonal;
    case WP_HEURISTIC_MANHATTAN:
        return 1 + aspect;
    case WP_HEURISTIC_TIGHTEST:
        return actual;
    default:
        return wp_max(1, aspect);
    }
}

static void choose_heuristic(wp_grid_graph *graph, wp_heuristic heuristic)
{
    const wp_move_model *move_model = &graph->move_model;
    const wp_frame *frame = &graph->grid->frame;
    bool has_squares = frame->topology == WP_SQUARES;
    double aspect = wp_ruler_of(frame).aspect;
    double actual = move_model->rule == WP_DIAGONAL_NEVER ? 1 + aspect : move_model->diagonal;
    double estimated = estimated_diagonal(heuristic, move_model, aspect, actual);
    wp_metric_kind kind = WP_BY_SIDES;
    graph->graph.estimate = aspect == 1 ? estimate_by_even_sides : estimate_by_metric;
    if (heuristic == WP_HEURISTIC_EUCLIDEAN) {
        kind = WP_BY_LINE;
        graph->graph.estimate = estimate_by_line;
    } else if (heuristic == WP_HEURISTIC_TIGHTEST && !has_squares) {
        kind = WP_BY_HEXES;
        graph->graph.estimate = estimate_by_metric;
    }
    double rate =
        heuristic == WP_HEURISTIC_ZERO ? 0 : move_model->prices.least * wp_frame_unit(frame);
    graph->heuristic = wp_metric_of(kind, frame, rate, estimated);
    graph->graph.consistent = estimated <= actual;
    graph->graph.equal_edges = move_model->prices.uniform && !graph->grid->zones && aspect == 1 &&
                               (move_model->rule == WP_DIAGONAL_NEVER || actual == 1);
}

wp_status wp_grid_graph_init(wp_grid_graph *graph, const wp_grid *grid, wp_search *search,
                             const wp_goals *goals)
{
    const wp_path_options *options = &search->options;
    bool forward = options->direction == WP_FORWARD;
    graph->graph = (wp_graph){.point_of = point_of,
                              .refine = wp_grid_refine,
                              .is_passable = grid->zones ? is_passable : NULL,
                              .node_count = wp_layout_span(&grid->cells.layout),
                              .start = forward ? search->start.index : search->goal.index,
                              .goal = forward ? search->goal.index : search->start.index,
                              .approximate = wp_grid_smooths(grid, options)};
    graph->grid = grid;
    graph->options = options;
    graph->goal = wp_cell_at(&grid->cells.layout, graph->graph.goal);
    graph->targets = NULL;
    graph->mark_count = 0;
    WP_TRY(wp_move_model_init(&graph->move_model, grid, &options->movement, options->direction,
                              &search->arena));
    choose_heuristic(graph, options->heuristic);
    if (options->movement.offmesh_links) {
        graph->graph.least_rate = least_rate(&graph->move_model);
        graph->graph.end_at = grid->zones ? end_at : NULL;
        graph->graph.entry_cost = grid->zones ? entry_cost : NULL;
    }
    return goals ? aim_at_targets(graph, search, goals) : WP_OK;
}
