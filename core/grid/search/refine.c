#include "grid/search/refine.h"

#include <stdlib.h>

#include "grid/query/surface.h"
#include "grid/search/search_graph.h"

/* Steps of each length are summed apart, so that paths with the same steps in another order get
 * the same cost to the last bit. */
typedef enum step_kind {
    ACROSS, /* and any other step of that length */
    DIAGONAL,
    DOWN,
    STEP_KINDS
} step_kind;

typedef struct tracing {
    wp_grid_graph *graph;
    wp_detail detail;
    wp_positions *points;
    wp_cell at;
    wp_cell heading;
    double steps[STEP_KINDS];
    double prices[STEP_KINDS]; /* of the cells that they enter, unless cost is uniform */
    double entry_costs;
} tracing;

/* Some equal steps in a row. */
typedef struct leg {
    wp_cell heading;
    int32_t steps;
} leg;

static bool add_point(const tracing *trace, wp_cell cell)
{
    return WP_PUSH(trace->points, (wp_position){wp_cell_centre(&trace->graph->grid->frame, cell)});
}

/* A step between hexes, in half cells along their lines, so that it is the same from every hex. */
static wp_cell hex_heading(wp_topology topology, wp_cell from, wp_cell to)
{
    if (wp_has_hex_columns(topology)) {
        from = (wp_cell){from.y, from.x};
        to = (wp_cell){to.y, to.x};
    }
    return (wp_cell){2 * (to.x - from.x) + wp_is_shifted(topology, to.y) -
                         wp_is_shifted(topology, from.y),
                     to.y - from.y};
}

/* Where cells differ in cost, a leg is one step. */
static bool walk(tracing *trace, leg run)
{
    if (run.steps == 0) {
        return true;
    }
    wp_move_model *move_model = &trace->graph->move_model;
    wp_topology topology = move_model->grid->frame.topology;
    wp_cell from = trace->at;
    trace->at = (wp_cell){from.x + run.heading.x * run.steps, from.y + run.heading.y * run.steps};
    wp_cell heading = topology == WP_SQUARES ? run.heading : hex_heading(topology, from, trace->at);
    bool goes_on = heading.x == trace->heading.x && heading.y == trace->heading.y;
    trace->heading = heading;
    step_kind kind = ACROSS;
    if (topology == WP_SQUARES && heading.y != 0) {
        if (heading.x != 0) {
            kind = DIAGONAL;
        } else if (trace->graph->heuristic.aspect != 1) {
            kind = DOWN;
        }
    }
    trace->steps[kind] += run.steps;
    if (!move_model->prices.uniform || move_model->grid->zones) {
        wp_node node = wp_cell_index(&move_model->layout, trace->at);
        trace->prices[kind] += wp_move_model_price(move_model, node, false);
        trace->entry_costs +=
            wp_grid_entry_cost(move_model->grid, wp_cell_index(&move_model->layout, from), node);
    }

    if (trace->detail == WP_DETAIL_TURNS) {
        trace->points->count -= goes_on;
        return add_point(trace, trace->at);
    }
    for (int32_t i = 1; trace->detail == WP_DETAIL_CELLS && i <= run.steps; i++) {
        wp_cell cell = {from.x + run.heading.x * i, from.y + run.heading.y * i};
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
    if (trace->graph->move_model.rule != WP_DIAGONAL_NEVER) {
        early = (leg){toward, across < down ? across : down};
        late =
            (leg){{across > down ? toward.x : 0, across > down ? 0 : toward.y}, abs(across - down)};
    }
    return options->direction == WP_FORWARD ? walk(trace, early) && walk(trace, late)
                                            : walk(trace, late) && walk(trace, early);
}

static void measure(const tracing *trace, wp_path *path)
{
    const wp_move_model *move_model = &trace->graph->move_model;
    const double *steps = trace->steps;
    const double *amounts = move_model->prices.uniform ? steps : trace->prices;
    double aspect = trace->graph->heuristic.aspect;
    double unit = wp_frame_unit(&move_model->grid->frame);
    double slant = aspect == 1 ? WP_SQRT2 : move_model->diagonal;
    double cost =
        amounts[ACROSS] + move_model->diagonal * amounts[DIAGONAL] + aspect * amounts[DOWN];
    path->length = (steps[ACROSS] + slant * steps[DIAGONAL] + aspect * steps[DOWN]) * unit;
    path->cost = (move_model->prices.uniform ? move_model->prices.least : 1) * cost * unit +
                 trace->entry_costs;
}

wp_status wp_grid_refine(const wp_graph *base, const wp_node *chain, size_t count, wp_path *path)
{
    /* The move model may cache some prices, which changes no answer. */
    wp_grid_graph *graph = (wp_grid_graph *)base;
    const wp_layout *layout = &graph->move_model.layout;
    bool smooths = wp_grid_smooths(graph->grid, graph->options);
    tracing trace = {.graph = graph,
                     .detail = smooths ? WP_DETAIL_TURNS : path->detail,
                     .points = &path->points,
                     .at = wp_cell_at(layout, chain[0])};
    WP_TRY_ALLOC(trace.detail == WP_DETAIL_NONE || add_point(&trace, trace.at));
    for (size_t i = 1; i < count; i++) {
        WP_TRY_ALLOC(walk_to(&trace, wp_cell_at(layout, chain[i])));
    }
    measure(&trace, path);
    if (smooths) {
        size_t blocked_at = 0;
        WP_TRY(wp_grid_surface.smooth(&graph->grid->space, &graph->options->movement, path,
                                      &blocked_at, NULL));
        path->points.count = path->detail == WP_DETAIL_NONE ? 0 : path->points.count;
    }
    return WP_OK;
}
