#include "grid/graph.h"

#include <math.h>
#include <stdlib.h>

#include "grid/refine.h"

static wp_point point_of(const wp_graph *base, wp_node node)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)base;
    return wp_cell_centre(&graph->grid->frame, wp_cell_at(&graph->layout, node));
}

/* Octile, Manhattan and Chebyshev distance differ only in their rates. */
WP_WIDE static double estimate_by_sides(const wp_graph *base, wp_node node)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)base;
    wp_cell cell = wp_cell_at(&graph->layout, node);
    int32_t across = abs(cell.x - graph->goal.x);
    int32_t down = abs(cell.y - graph->goal.y);
    int32_t shorter = across < down ? across : down;
    return graph->long_rate * (across + down - shorter) + graph->short_rate * shorter;
}

static double estimate_by_line(const wp_graph *base, wp_node node)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)base;
    wp_cell cell = wp_cell_at(&graph->layout, node);
    double across = cell.x - graph->goal.x;
    double down = cell.y - graph->goal.y;
    return graph->long_rate * sqrt(across * across + down * down);
}

/* What the heuristic takes the way to a diagonal neighbour to cost. */
static double estimated_diagonal(wp_heuristic heuristic, const wp_movement *movement, double actual)
{
    switch (heuristic) {
    case WP_HEURISTIC_OCTILE:
        return movement->diagonal_cost;
    case WP_HEURISTIC_EUCLIDEAN:
        return WP_SQRT2;
    case WP_HEURISTIC_MANHATTAN:
        return 2;
    case WP_HEURISTIC_TIGHTEST:
        return actual;
    default:
        return 1;
    }
}

void wp_grid_graph_init(wp_grid_graph *graph, const wp_grid *grid, const wp_search *search)
{
    const wp_path_options *options = &search->options;
    const wp_movement *movement = &options->movement;
    const wp_layout *layout = &grid->cells.layout;
    bool forward = options->direction == WP_FORWARD;
    wp_node goal = forward ? search->goal.index : search->start.index;
    bool straight_only = movement->diagonal == WP_DIAGONAL_NEVER;
    double actual = straight_only ? 2 : movement->diagonal_cost;
    double estimated = estimated_diagonal(options->heuristic, movement, actual);
    double rate = options->heuristic == WP_HEURISTIC_ZERO
                      ? 0
                      : movement->prices.least * grid->frame.cell_size.x;
    *graph = (wp_grid_graph){
        .graph = {.estimate = options->heuristic == WP_HEURISTIC_EUCLIDEAN ? estimate_by_line
                                                                           : estimate_by_sides,
                  .point_of = point_of,
                  .refine = wp_grid_refine,
                  .node_count = wp_layout_span(layout),
                  .start = forward ? search->start.index : search->goal.index,
                  .goal = goal,
                  .consistent = estimated <= actual,
                  .equal_edges = movement->prices.uniform && (straight_only || actual == 1)},
        .grid = grid,
        .options = options,
        .layout = *layout,
        .goal = wp_cell_at(layout, goal),
        .long_rate = rate,
        .short_rate = rate * (estimated - 1),
    };
}
