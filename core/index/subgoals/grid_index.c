#include "index/subgoals/grid_index.h"

#include "grid/search/search_graph.h"
#include "index/found_chain.h"
#include "index/hub_labels/csr.h"
#include "index/subgoals/canonical.h"
#include "index/subgoals/subgoal_route.h"

typedef struct grid_index {
    wp_index index;
    wp_subgoals subgoals;
    wp_sweeps sweeps;
    wp_hubs *hubs;
} grid_index;

/* The cost of the canonical path, or INFINITY if it is not clear. No other path is cheaper. */
static double direct_cost(const wp_subgoals *subgoals, wp_cell from, wp_cell to)
{
    return wp_is_canonical_clear(subgoals->grid, subgoals->rule, from, to)
               ? wp_measure_sides(&subgoals->metric, from, to, false)
               : INFINITY;
}

/* Sets the search's chain to cells of the cheapest path on the index's grid, if there is one. The
 * path from each cell to the next is the canonical one. */
static wp_status find_chain(const grid_index *labelled, wp_search *search, double *cost)
{
    const wp_subgoals *subgoals = &labelled->subgoals;
    const wp_layout *layout = &subgoals->grid->cells.layout;
    wp_cell from = wp_cell_at(layout, search->start.index);
    wp_cell to = wp_cell_at(layout, search->goal.index);
    search->chain.count = 0;
    *cost = direct_cost(subgoals, from, to);
    if (isinf(*cost)) {
        WP_TRY(wp_route_by_subgoals(&labelled->sweeps, labelled->hubs, search, cost));
    }
    WP_TRY_ALLOC(WP_RESERVE(&search->chain, 3));
    wp_node *chain = search->chain.items;
    size_t count = search->chain.count;
    for (size_t i = count; i > 0; i--) {
        chain[i] = subgoals->cells[chain[i - 1]];
    }
    chain[0] = search->start.index;
    /* The last leg is canonical from the goal backwards, so its turn must be in the chain. */
    wp_cell turn = wp_canonical_turn(to, wp_cell_at(layout, chain[count]), subgoals->rule);
    chain[count + 1] = count > 0 ? wp_cell_index(layout, turn) : search->goal.index;
    chain[count + 2] = search->goal.index;
    search->chain.count += 3;
    return WP_OK;
}

/* Inserts every cell between those of the chain, in the canonical order of `rule`. */
static wp_status fill_chain(wp_search *search, const wp_layout *layout, wp_diagonal rule)
{
    size_t count = search->chain.count;
    wp_node *subgoals = wp_search_scratch(search, count, sizeof *subgoals);
    WP_TRY_ALLOC(subgoals);
    memcpy(subgoals, search->chain.items, count * sizeof *subgoals);
    search->chain.count = 1;
    wp_cell at = wp_cell_at(layout, search->chain.items[0]);
    for (size_t i = 1; i < count; i++) {
        wp_cell to = wp_cell_at(layout, subgoals[i]);
        while (at.x != to.x || at.y != to.y) {
            at.x += rule != WP_DIAGONAL_NEVER || at.y == to.y ? wp_sign(to.x - at.x) : 0;
            at.y += wp_sign(to.y - at.y);
            WP_TRY_ALLOC(WP_PUSH(&search->chain, wp_cell_index(layout, at)));
        }
    }
    return WP_OK;
}

/* The cost of the chain for the search's agent on the search's grid; INFINITY if it is blocked. */
static double walk_chain(wp_grid_graph *graph, const wp_node *chain, size_t count, bool is_filled)
{
    wp_move_model *move_model = &graph->move_model;
    double cost = 0;
    for (size_t i = 1; i < count; i++) {
        wp_cell from = wp_cell_at(&move_model->layout, chain[i - 1]);
        wp_cell to = wp_cell_at(&move_model->layout, chain[i]);
        if (!wp_is_canonical_clear(graph->grid, move_model->rule, from, to) ||
            (i > 1 && wp_grid_stops(graph->grid, from))) {
            return INFINITY;
        }
        cost += !is_filled
                    ? wp_measure_sides(&graph->heuristic, from, to, false)
                    : move_model->lengths[WP_MOVE_MIDDLE + 4 * (to.y - from.y) + to.x - from.x] *
                              wp_move_model_price(move_model, chain[i], false) +
                          wp_grid_entry_cost(graph->grid, chain[i - 1], chain[i]);
    }
    return cost;
}

/* Sets `holds` if the chain costs a stricter search no more than `cost`, which the index gave. */
static wp_status still_holds(const grid_index *labelled, wp_search *search, double cost,
                             bool *holds)
{
    wp_grid_graph *graph = search->state;
    const wp_move_model *move_model = &graph->move_model;
    bool is_filled = !move_model->prices.uniform || graph->grid->zones;
    *holds = false;
    if ((move_model->rule == WP_DIAGONAL_NEVER) != (labelled->subgoals.rule == WP_DIAGONAL_NEVER)) {
        return WP_OK;
    }
    if (is_filled) {
        WP_TRY(fill_chain(search, &move_model->layout, move_model->rule));
    }
    *holds = walk_chain(graph, search->chain.items, search->chain.count, is_filled) <=
             wp_cost_ceiling(cost);
    return WP_OK;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    (void)budget;
    const grid_index *labelled = (const grid_index *)search->options.index;
    double cost = INFINITY;
    WP_TRY(find_chain(labelled, search, &cost));
    wp_outcome outcome = wp_outcome_of_cost(search, cost);
    bool holds = true;
    if (outcome == WP_FOUND &&
        (search->options.is_stricter || search->space != labelled->index.space)) {
        WP_TRY(still_holds(labelled, search, cost, &holds));
    }
    search->outcome = outcome;
    return holds ? WP_OK : wp_search_go_online(search);
}

static wp_status start(const wp_index *index, wp_search *search)
{
    static const wp_search_ops search_ops = {step, wp_trace_found_chain};
    (void)index;
    wp_grid_graph *graph = wp_arena_allocate(&search->arena, 1, sizeof *graph);
    WP_TRY_ALLOC(graph);
    WP_TRY(wp_grid_graph_init(graph, (const wp_grid *)search->space, search, NULL));
    search->search_ops = &search_ops;
    search->state = graph;
    search->optimal = !graph->graph.approximate;
    search->has_loose_costs = graph->graph.approximate;
    return WP_OK;
}

typedef struct matrix_ends {
    const grid_index *index;
    const wp_location *lists[2]; /* by wp_direction */
} matrix_ends;

static wp_cell cell_of(const matrix_ends *ends, wp_direction side, size_t end)
{
    return wp_cell_at(&ends->index->subgoals.grid->cells.layout, ends->lists[side][end].index);
}

/* A source is joined to its jump points only, and a target to all its subgoals. That saves testing
 * whether each target has a clear path to each jump point of a source. */
static wp_status join_end(void *context, wp_direction side, size_t end, wp_joins *joins)
{
    const matrix_ends *ends = context;
    const wp_subgoals *subgoals = &ends->index->subgoals;
    WP_TRY_ALLOC(WP_RESERVE(joins, subgoals->most_joins));
    wp_subgoal_connection connection = {{cell_of(ends, side, end), joins->items},
                                        .bound = INFINITY};
    if (side == WP_FORWARD) {
        wp_sweeps_look_ahead(&ends->index->sweeps, &connection);
        wp_sweeps_look_around(&ends->index->sweeps, &connection);
    } else if (!wp_joining_offer(&connection.jumps, subgoals, connection.jumps.from)) {
        wp_subgoals_join(subgoals, &connection.jumps);
    }
    joins->count = connection.jumps.count;
    return WP_OK;
}

static wp_status find_costs(const wp_index *index, const wp_location *sources, size_t source_count,
                            const wp_location *targets, size_t target_count, double *costs)
{
    const grid_index *labelled = (const grid_index *)index;
    matrix_ends ends = {labelled, {sources, targets}};
    WP_TRY(wp_hubs_costs(labelled->hubs, join_end, &ends, source_count, target_count, costs));
    for (size_t i = 0; i < source_count; i++) {
        for (size_t j = 0; j < target_count; j++, costs++) {
            *costs = wp_min(direct_cost(&labelled->subgoals, cell_of(&ends, WP_FORWARD, i),
                                        cell_of(&ends, WP_BACKWARD, j)),
                            *costs);
        }
    }
    return WP_OK;
}

static void destroy(wp_index *index)
{
    grid_index *labelled = (grid_index *)index;
    wp_subgoals_destroy(&labelled->subgoals);
    wp_sweeps_destroy(&labelled->sweeps);
    wp_hubs_destroy(labelled->hubs);
}

static wp_status join_subgoal(const void *context, wp_node node, wp_joins *edges, uint64_t *work)
{
    const wp_subgoals *subgoals = context;
    WP_TRY_ALLOC(WP_RESERVE(edges, subgoals->most_joins));
    wp_joining joining = {wp_subgoal_cell(subgoals, node), edges->items + edges->count};
    *work += wp_subgoals_join(subgoals, &joining);
    edges->count += joining.count;
    return WP_OK;
}

static bool can_skip(const void *context, wp_node a, wp_node b, double cost)
{
    const wp_subgoals *subgoals = context;
    wp_cell from = wp_subgoal_cell(subgoals, a);
    wp_cell to = wp_subgoal_cell(subgoals, b);
    /* The test of the cost only saves time: where the canonical path is clear, none is cheaper. */
    return cost <= 1.000001 * wp_measure_sides(&subgoals->metric, from, to, false) &&
           isfinite(direct_cost(subgoals, from, to)) && isfinite(direct_cost(subgoals, to, from));
}

static wp_status build(grid_index *labelled, wp_index_budget budget)
{
    size_t bytes_before = budget.bytes;
    wp_subgoals *subgoals = &labelled->subgoals;
    WP_TRY(wp_subgoals_create(subgoals, (const wp_grid *)labelled->index.space,
                              &labelled->index.movement, &budget));
    wp_edge_source source = {subgoals->count, false, join_subgoal, subgoals, .can_skip = can_skip};
    WP_TRY(wp_hubs_build_implicit(&labelled->hubs, &source, &budget));
    WP_TRY(wp_sweeps_create(&labelled->sweeps, subgoals, &budget));
    wp_ref_add_bytes(labelled, bytes_before - budget.bytes);
    return WP_OK;
}

wp_status wp_grid_index_build(wp_index **index, const wp_space *space, const wp_movement *movement,
                              const wp_index_budget *budget)
{
    static const wp_index_methods methods = {start, find_costs, destroy};
    const wp_grid *grid = (const wp_grid *)space;
    if (space->methods->type != WP_TYPE_GRID || grid->frame.topology != WP_SQUARES || grid->zones ||
        !movement->prices.uniform || movement->offmesh_links) {
        return WP_NOT_INDEXED;
    }
    grid_index *labelled = wp_index_create(sizeof *labelled, &methods, space, movement);
    WP_TRY_ALLOC(labelled);
    return wp_index_deliver(index, &labelled->index, build(labelled, *budget));
}
