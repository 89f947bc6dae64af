#include "grid/refine.h"

#include <stdlib.h>

#include "grid/graph.h"
#include "grid/moves.h"

/* Straight and diagonal steps are summed apart, so that paths with the same steps in another
 * order get the same cost to the last bit. */
typedef struct tracing {
    const wp_grid_graph *graph;
    wp_detail detail;
    wp_points *points;
    wp_cell at;
    wp_cell heading;
    double steps[2];  /* straight, diagonal */
    double prices[2]; /* of the cells that they enter, unless cost is uniform */
} tracing;

/* Some equal steps in a row. */
typedef struct leg {
    wp_cell heading;
    int32_t steps;
} leg;

static bool add_point(const tracing *trace, wp_cell cell)
{
    return WP_PUSH(trace->points, wp_cell_centre(&trace->graph->grid->frame, cell));
}

static bool walk(tracing *trace, leg way)
{
    if (way.steps == 0) {
        return true;
    }
    const wp_path_options *options = trace->graph->options;
    wp_cell from = trace->at;
    bool goes_on = way.heading.x == trace->heading.x && way.heading.y == trace->heading.y;
    bool diagonal = way.heading.x != 0 && way.heading.y != 0;
    trace->at = (wp_cell){from.x + way.heading.x * way.steps, from.y + way.heading.y * way.steps};
    trace->heading = way.heading;
    trace->steps[diagonal] += way.steps;
    if (!options->movement.prices.uniform) {
        uint32_t index = wp_cell_index(&trace->graph->layout, trace->at);
        wp_terrain terrain = wp_cells_terrain(&trace->graph->grid->cells, index);
        trace->prices[diagonal] += options->movement.prices.of_terrain[terrain];
    }

    if (trace->detail == WP_DETAIL_TURNS) {
        trace->points->count -= goes_on;
        return add_point(trace, trace->at);
    }
    for (int32_t i = 1; trace->detail == WP_DETAIL_CELLS && i <= way.steps; i++) {
        wp_cell cell = {from.x + way.heading.x * i, from.y + way.heading.y * i};
        if (!add_point(trace, cell)) {
            return false;
        }
    }
    return true;
}

static bool walk_to(tracing *trace, wp_cell to)
{
    const wp_path_options *options = trace->graph->options;
    int32_t across = abs(to.x - trace->at.x);
    int32_t down = abs(to.y - trace->at.y);
    wp_cell toward = {wp_sign(to.x - trace->at.x), wp_sign(to.y - trace->at.y)};
    leg early = {{0, toward.y}, down};
    leg late = {{toward.x, 0}, across};
    if (options->movement.diagonal != WP_DIAGONAL_NEVER) {
        early = (leg){toward, across < down ? across : down};
        late =
            (leg){{across > down ? toward.x : 0, across > down ? 0 : toward.y}, abs(across - down)};
    }
    return options->direction == WP_FORWARD ? walk(trace, early) && walk(trace, late)
                                            : walk(trace, late) && walk(trace, early);
}

wp_status wp_grid_refine(const wp_graph *base, const wp_node *chain, size_t count, wp_path *path)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)base;
    const wp_movement *movement = &graph->options->movement;
    tracing trace = {.graph = graph,
                     .detail = path->detail,
                     .points = &path->points,
                     .at = wp_cell_at(&graph->layout, chain[0])};
    if (path->detail != WP_DETAIL_NONE && !add_point(&trace, trace.at)) {
        return WP_NO_MEMORY;
    }
    for (size_t i = 1; i < count; i++) {
        if (!walk_to(&trace, wp_cell_at(&graph->layout, chain[i]))) {
            return WP_NO_MEMORY;
        }
    }
    path->length = trace.steps[0] + WP_SQRT2 * trace.steps[1];
    path->cost =
        movement->prices.uniform
            ? movement->prices.least * (trace.steps[0] + movement->diagonal_cost * trace.steps[1])
            : trace.prices[0] + movement->diagonal_cost * trace.prices[1];
    path->length *= graph->grid->frame.cell_size.x;
    path->cost *= graph->grid->frame.cell_size.x;
    return WP_OK;
}
