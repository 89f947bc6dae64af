#include "index/subgoals/grid_index.h"

#include "grid/search/search_graph.h"
#include "grid/search/searches.h"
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

/* The cost of the canonical way, which no other beats; INFINITY if it is not clear. */
static double direct_cost(const wp_subgoals *subgoals, wp_cell from, wp_cell to)
{
    return wp_is_canonical_clear(subgoals->grid, subgoals->rule, from, to)
               ? wp_measure_sides(&subgoals->metric, from, to, false)
               : INFINITY;
}

/* Sets the search's chain to cells of the cheapest way on the index's grid, if there is one. The
 * way from each to the next is the canonical one. */
static wp_status find_chain(const grid_index *own, wp_search *search, double *cost)
{
    const wp_subgoals *subgoals = &own->subgoals;
    const wp_layout *layout = &subgoals->grid->cells.layout;
    wp_cell from = wp_cell_at(layout, search->start.index);
    wp_cell to = wp_cell_at(layout, search->goal.index);
    search->chain.count = 0;
    *cost = direct_cost(subgoals, from, to);
    WP_TRY(isinf(*cost) ? wp_route_by_subgoals(&own->sweeps, own->hubs, search, cost) : WP_OK);
    WP_TRY_ALLOC(WP_RESERVE(&search->chain, 3));
    wp_node *chain = search->chain.items;
    size_t count = search->chain.count;
    for (size_t i = count; i > 0; i--) {
        chain[i] = subgoals->cells[chain[i - 1]];
    }
    chain[0] = search->start.index;
    /* The last leg was found from the goal. */
    wp_cell turn = wp_canonical_turn(to, wp_cell_at(layout, chain[count]), subgoals->rule);
    chain[count + 1] = count > 0 ? wp_cell_index(layout, turn) : search->goal.index;
    chain[count + 2] = search->goal.index;
    search->chain.count += 3;
    return WP_OK;
}

/* Puts in the cells between those of the chain, in the canonical order of `rule`. */
static wp_status fill_chain(wp_search *search, const wp_layout *layout, wp_diagonal rule)
{
    search->words.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&search->words, search->chain.count));
    for (size_t i = 1; i < search->chain.count; i++) {
        search->words.items[search->words.count++] = search->chain.items[i];
    }
    search->chain.count = 1;
    wp_cell at = wp_cell_at(layout, search->chain.items[0]);
    for (size_t i = 0; i < search->words.count; i++) {
        wp_cell to = wp_cell_at(layout, (wp_node)search->words.items[i]);
        while (at.x != to.x || at.y != to.y) {
            at.x += rule != WP_DIAGONAL_NEVER || at.y == to.y ? wp_sign(to.x - at.x) : 0;
            at.y += wp_sign(to.y - at.y);
            WP_TRY_ALLOC(WP_PUSH(&search->chain, wp_cell_index(layout, at)));
        }
    }
    return WP_OK;
}

/* What the chain costs the search's own agent, on its own grid. INFINITY if it is barred. */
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

/* Whether the chain is as cheap for a stricter search as it is for the index. */
static wp_status still_holds(const grid_index *own, wp_search *search, double cost, bool *holds)
{
    wp_grid_graph *graph = search->state;
    const wp_move_model *move_model = &graph->move_model;
    bool is_filled = !move_model->prices.uniform || graph->grid->zones;
    *holds = false;
    if ((move_model->rule == WP_DIAGONAL_NEVER) != (own->subgoals.rule == WP_DIAGONAL_NEVER)) {
        return WP_OK;
    }
    WP_TRY(is_filled ? fill_chain(search, &move_model->layout, move_model->rule) : WP_OK);
    *holds = walk_chain(graph, search->chain.items, search->chain.count, is_filled) <=
             wp_cost_ceiling(cost);
    return WP_OK;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    (void)budget;
    const grid_index *own = (const grid_index *)search->options.index;
    double cost = INFINITY;
    WP_TRY(find_chain(own, search, &cost));
    wp_outcome outcome = wp_outcome_of_cost(search, cost);
    bool holds = true;
    if (outcome == WP_FOUND && (search->options.is_stricter || search->space != own->index.space)) {
        WP_TRY(still_holds(own, search, cost, &holds));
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

typedef struct ends {
    const grid_index *own;
    const wp_location *lists[2]; /* by wp_direction */
} ends;

static wp_cell cell_of(const ends *all, wp_direction side, size_t end)
{
    return wp_cell_at(&all->own->subgoals.grid->cells.layout, all->lists[side][end].index);
}

/* Targets get all their joins, so no source's jump need be looked for from each of them. */
static wp_status join_end(void *context, wp_direction side, size_t end, wp_joins *joins)
{
    const ends *all = context;
    const wp_subgoals *subgoals = &all->own->subgoals;
    WP_TRY_ALLOC(WP_RESERVE(joins, subgoals->most_joins));
    wp_subgoal_connection outlook = {{cell_of(all, side, end), joins->items}, .bound = INFINITY};
    if (side == WP_FORWARD) {
        wp_sweeps_look_ahead(&all->own->sweeps, &outlook);
        wp_sweeps_look_around(&all->own->sweeps, &outlook);
    } else if (!wp_joining_offer(&outlook.jumps, subgoals, outlook.jumps.from)) {
        wp_subgoals_join(subgoals, &outlook.jumps);
    }
    joins->count = outlook.jumps.count;
    return WP_OK;
}

static wp_status find_costs(const wp_index *index, const wp_location *sources, size_t source_count,
                            const wp_location *targets, size_t target_count, double *costs)
{
    const grid_index *own = (const grid_index *)index;
    ends all = {own, {sources, targets}};
    WP_TRY(wp_hubs_costs(own->hubs, join_end, &all, source_count, target_count, costs));
    for (size_t i = 0; i < source_count; i++) {
        for (size_t j = 0; j < target_count; j++, costs++) {
            *costs = wp_min(direct_cost(&own->subgoals, cell_of(&all, WP_FORWARD, i),
                                        cell_of(&all, WP_BACKWARD, j)),
                            *costs);
        }
    }
    return WP_OK;
}

static void destroy(wp_index *index)
{
    grid_index *own = (grid_index *)index;
    wp_subgoals_destroy(&own->subgoals);
    wp_sweeps_destroy(&own->sweeps);
    wp_hubs_destroy(own->hubs);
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
    /* The cost only spares the tests: where the canonical way is clear, none is cheaper. */
    return cost <= 1.000001 * wp_measure_sides(&subgoals->metric, from, to, false) &&
           isfinite(direct_cost(subgoals, from, to)) && isfinite(direct_cost(subgoals, to, from));
}

static wp_status build(grid_index *own, wp_index_budget budget)
{
    size_t bytes_before = budget.bytes;
    wp_subgoals *subgoals = &own->subgoals;
    WP_TRY(wp_subgoals_create(subgoals, (const wp_grid *)own->index.space, &own->index.movement,
                              &budget));
    wp_edge_source source = {subgoals->count, false, join_subgoal, subgoals, .can_skip = can_skip};
    WP_TRY(wp_hubs_gather(&own->hubs, &source, &budget));
    WP_TRY(wp_sweeps_create(&own->sweeps, subgoals, &budget));
    wp_ref_add_bytes(own, bytes_before - budget.bytes);
    return WP_OK;
}

wp_status wp_grid_index_build(wp_index **index, const wp_space *space, const wp_movement *movement,
                              const wp_index_budget *budget)
{
    static const wp_index_methods methods = {start, find_costs, destroy};
    const wp_grid *grid = (const wp_grid *)space;
    if (space->methods->start != wp_grid_start || grid->frame.topology != WP_SQUARES ||
        grid->zones || !movement->prices.uniform || movement->offmesh_links) {
        return WP_NOT_INDEXED;
    }
    grid_index *own = wp_index_create(sizeof *own, &methods, space, movement);
    WP_TRY_ALLOC(own);
    return wp_index_deliver(index, &own->index, build(own, *budget));
}
