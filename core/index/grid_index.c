#include "index/grid_index.h"

#include "grid/corners.h"
#include "grid/graph.h"
#include "grid/searches.h"
#include "index/gather.h"
#include "index/subgoal_joins.h"

typedef struct grid_index {
    wp_index index;
    wp_subgoals subgoals;
    wp_hubs *hubs;
} grid_index;

static bool is_open_between(const wp_bit_rows *lines, int32_t line, int32_t a, int32_t b)
{
    int32_t last = a > b ? a : b;
    return wp_bit_row_find(wp_bit_row(lines, line), a + b - last, last + 1, false) > last;
}

/* Whether the canonical way between two cells is clear. */
static bool sees(const wp_grid *grid, wp_diagonal rule, wp_cell cell, wp_cell goal)
{
    int dx = wp_sign(goal.x - cell.x);
    int dy = wp_sign(goal.y - cell.y);
    while (rule != WP_DIAGONAL_NEVER && cell.x != goal.x && cell.y != goal.y) {
        if (!wp_can_step(&grid->rows, cell, dx, dy, rule)) {
            return false;
        }
        cell = (wp_cell){cell.x + dx, cell.y + dy};
    }
    return is_open_between(&grid->columns, cell.x, cell.y, goal.y) &&
           is_open_between(&grid->rows, goal.y, cell.x, goal.x);
}

/* The cost of the canonical way, which no other beats; INFINITY if it is not clear. */
static double direct_cost(const wp_subgoals *subgoals, wp_node from, wp_node to)
{
    wp_cell a = wp_cell_at(&subgoals->grid->cells.layout, from);
    wp_cell b = wp_cell_at(&subgoals->grid->cells.layout, to);
    return sees(subgoals->grid, subgoals->rule, a, b)
               ? wp_measure_sides(&subgoals->metric, a, b, false)
               : INFINITY;
}

static size_t join_cell(const wp_subgoals *subgoals, wp_node cell, wp_edge *joins)
{
    wp_joining joining = {wp_cell_at(&subgoals->grid->cells.layout, cell), joins};
    joins[0] = (wp_edge){wp_subgoal_at(subgoals, joining.from), 0};
    return joins[0].node != WP_NO_NODE ? 1 : wp_subgoals_join(subgoals, &joining);
}

/* Sets the search's chain to the cells of the cheapest way on the index's grid, if there is one. */
static wp_status find_chain(const grid_index *own, wp_search *search, double *cost)
{
    const wp_subgoals *subgoals = &own->subgoals;
    const wp_node ends[2] = {search->start.index, search->goal.index};
    wp_hub_query query = {.cost = direct_cost(subgoals, ends[0], ends[1])};
    search->chain.count = 0;
    if (isinf(query.cost)) {
        wp_edge *joins = wp_arena_allocate(&search->arena, 2 * subgoals->most_joins, sizeof *joins);
        WP_NEED(joins);
        for (size_t side = 0; side < 2; side++) {
            query.joins[side] = joins;
            query.counts[side] = join_cell(subgoals, ends[side], joins);
            joins += query.counts[side];
            search->expanded += query.counts[side];
        }
        WP_TRY(wp_hubs_find(own->hubs, &query, search));
    }
    *cost = query.cost;
    WP_NEED(WP_RESERVE(&search->chain, 2));
    wp_node *chain = search->chain.items;
    for (size_t i = search->chain.count; i > 0; i--) {
        chain[i] = subgoals->cells[chain[i - 1]];
    }
    chain[0] = ends[0];
    chain[search->chain.count + 1] = ends[1];
    search->chain.count += 2;
    return WP_OK;
}

/* Puts in the cells between those of the chain, in the canonical order of `rule`. */
static wp_status fill_chain(wp_search *search, const wp_layout *layout, wp_diagonal rule)
{
    search->words.count = 0;
    WP_NEED(WP_RESERVE(&search->words, search->chain.count));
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
            WP_NEED(WP_PUSH(&search->chain, wp_cell_index(layout, at)));
        }
    }
    return WP_OK;
}

/* What the chain costs the search's own agent, on its own grid. INFINITY if it is barred. */
static double walk_chain(wp_grid_graph *graph, const wp_node *chain, size_t count, bool is_filled)
{
    wp_walker *walker = &graph->walker;
    double cost = 0;
    for (size_t i = 1; i < count; i++) {
        wp_cell from = wp_cell_at(&walker->layout, chain[i - 1]);
        wp_cell to = wp_cell_at(&walker->layout, chain[i]);
        if (!sees(graph->grid, walker->rule, from, to) ||
            (i > 1 && wp_grid_stops(graph->grid, from))) {
            return INFINITY;
        }
        cost += !is_filled ? wp_measure_sides(&graph->heuristic, from, to, false)
                           : walker->lengths[WP_MOVE_MIDDLE + 4 * (to.y - from.y) + to.x - from.x] *
                                     wp_walker_price(walker, chain[i], false) +
                                 wp_walker_toll(walker, chain[i]);
    }
    return cost;
}

/* Whether the chain is as cheap for a stricter search as it is for the index. */
static wp_status still_holds(const grid_index *own, wp_search *search, double cost, bool *holds)
{
    wp_grid_graph *graph = search->state;
    const wp_walker *walker = &graph->walker;
    bool is_filled = !walker->prices.uniform || graph->grid->zones;
    *holds = false;
    if ((walker->rule == WP_DIAGONAL_NEVER) != (own->subgoals.rule == WP_DIAGONAL_NEVER)) {
        return WP_OK;
    }
    WP_TRY(is_filled ? fill_chain(search, &walker->layout, walker->rule) : WP_OK);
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
    bool fits = search->has_loose_costs || cost <= wp_cost_ceiling(search->options.max_cost);
    wp_outcome outcome = isinf(cost) ? WP_UNREACHABLE : fits ? WP_FOUND : WP_OVER_MAX_COST;
    bool holds = true;
    if (outcome == WP_FOUND && (search->options.is_stricter || search->space != own->index.space)) {
        WP_TRY(still_holds(own, search, cost, &holds));
    }
    search->outcome = outcome;
    return holds ? WP_OK : wp_search_go_online(search);
}

static wp_status trace(wp_search *search)
{
    const wp_graph *graph = search->state;
    return search->outcome == WP_FOUND
               ? graph->refine(graph, search->chain.items, search->chain.count, &search->path)
               : graph->refine(graph, &graph->start, 1, &search->path);
}

static wp_status start(const wp_index *index, wp_search *search)
{
    static const wp_stepper stepper = {step, trace};
    (void)index;
    wp_grid_graph *graph = wp_arena_allocate(&search->arena, 1, sizeof *graph);
    WP_NEED(graph);
    WP_TRY(wp_grid_graph_init(graph, (const wp_grid *)search->space, search, NULL));
    search->stepper = &stepper;
    search->state = graph;
    search->optimal = !graph->graph.approximate;
    search->has_loose_costs = graph->graph.approximate;
    return WP_OK;
}

typedef struct ends {
    const wp_subgoals *subgoals;
    const wp_location *lists[2]; /* by wp_direction */
} ends;

static wp_status join_end(void *context, wp_direction side, size_t end, wp_joins *joins)
{
    const ends *all = context;
    WP_NEED(WP_RESERVE(joins, all->subgoals->most_joins));
    joins->count = join_cell(all->subgoals, all->lists[side][end].index, joins->items);
    return WP_OK;
}

static wp_status find_costs(const wp_index *index, const wp_location *sources, size_t source_count,
                            const wp_location *targets, size_t target_count, double *costs)
{
    const grid_index *own = (const grid_index *)index;
    ends all = {&own->subgoals, {sources, targets}};
    WP_TRY(wp_hubs_costs(own->hubs, join_end, &all, source_count, target_count, costs));
    for (size_t i = 0; i < source_count; i++) {
        for (size_t j = 0; j < target_count; j++, costs++) {
            *costs = wp_min(direct_cost(&own->subgoals, sources[i].index, targets[j].index), *costs);
        }
    }
    return WP_OK;
}

static void destroy(wp_index *index)
{
    grid_index *own = (grid_index *)index;
    wp_subgoals_destroy(&own->subgoals);
    wp_hubs_destroy(own->hubs);
}

static wp_status join_subgoal(const void *context, wp_node node, wp_joins *edges, uint64_t *work)
{
    const wp_subgoals *subgoals = context;
    WP_NEED(WP_RESERVE(edges, subgoals->most_joins));
    wp_joining joining = {wp_cell_at(&subgoals->grid->cells.layout, subgoals->cells[node]),
                          edges->items + edges->count};
    edges->count += wp_subgoals_join(subgoals, &joining);
    *work += joining.work;
    return WP_OK;
}

static wp_status build(grid_index *own, wp_index_budget budget)
{
    wp_subgoals *subgoals = &own->subgoals;
    WP_TRY(wp_subgoals_create(subgoals, (const wp_grid *)own->index.space, &own->index.movement,
                              &budget));
    wp_edge_source source = {subgoals->count, false, join_subgoal, subgoals};
    WP_TRY(wp_hubs_gather(&own->hubs, &source, &budget));
    wp_shared_add_bytes(own, subgoals->bytes + wp_hubs_bytes(own->hubs));
    return WP_OK;
}

wp_status wp_grid_index_build(wp_index **index, const wp_space *space, const wp_movement *movement,
                              const wp_index_budget *budget)
{
    static const wp_index_methods methods = {start, find_costs, destroy};
    const wp_grid *grid = (const wp_grid *)space;
    if (space->methods->start != wp_grid_start || grid->frame.topology != WP_SQUARES ||
        grid->zones || !movement->prices.uniform || movement->passages) {
        return WP_NOT_INDEXED;
    }
    grid_index *own = wp_index_create(sizeof *own, &methods, space, movement);
    WP_NEED(own);
    return wp_index_deliver(index, &own->index, build(own, *budget));
}
