#include "grid/grid.h"

#include "grid/graph.h"
#include "grid/jumps.h"
#include "grid/mending.h"
#include "grid/steps.h"

wp_location wp_grid_location(const wp_grid *grid, wp_cell cell)
{
    uint32_t index = wp_cell_index(&grid->cells.layout, cell);
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = wp_cell_centre(&grid->frame, cell),
                         .component = wp_labels_at(&grid->labels, index),
                         .index = index,
                         .terrain = wp_cells_terrain(&grid->cells, index)};
}

double wp_grid_price(const wp_grid *grid, const wp_prices *prices, wp_cell cell)
{
    double dearest = prices->least;
    for (int32_t y = cell.y; y < cell.y + grid->size && dearest < prices->most; y++) {
        for (int32_t x = cell.x; x < cell.x + grid->size; x++) {
            dearest =
                wp_max(dearest, prices->of_terrain[*wp_cells_from(&grid->cells, (wp_cell){x, y})]);
        }
    }
    return dearest;
}

/* In cells from the grid's first corner. */
static wp_point in_cells(const wp_frame *frame, wp_point point)
{
    return (wp_point){(point.x - frame->origin.x) / frame->cell_size.x,
                      (point.y - frame->origin.y) / frame->cell_size.x};
}

/* The cell that holds a point given in cells, or else the nearest at the edge. */
static wp_cell cell_near(const wp_layout *layout, wp_point at)
{
    return (wp_cell){(int32_t)wp_clamp(at.x, 0, layout->width - 1),
                     (int32_t)wp_clamp(at.y, 0, layout->height - 1)};
}

static wp_location locate(const wp_space *space, wp_point point, uint32_t component)
{
    (void)component;
    const wp_grid *grid = (const wp_grid *)space;
    const wp_layout *layout = &grid->cells.layout;
    wp_point at = in_cells(&grid->frame, point);
    if (!(at.x >= 0 && at.x <= layout->width && at.y >= 0 && at.y <= layout->height)) {
        return (wp_location){.ground = WP_GROUND_OUTSIDE};
    }
    wp_cell cell = cell_near(layout, at);
    return wp_bit_rows_is_open(&grid->rows, cell) ? wp_grid_location(grid, cell)
                                                  : (wp_location){.ground = WP_GROUND_BLOCKED};
}

/* Offers the nearest cell of each run of open cells in reach. A run is all of one component.
 * Returns false if the row itself is out of reach. */
static bool offer_row(const wp_grid *grid, wp_point point, int32_t y, uint32_t component,
                      wp_nearest *nearest)
{
    const wp_layout *layout = &grid->cells.layout;
    wp_point at = in_cells(&grid->frame, point);
    double reach = nearest->distance / grid->frame.cell_size.x + 1;
    if (y < 0 || y >= layout->height || fabs(y - at.y) > reach) {
        return false;
    }
    const uint8_t *row = wp_bit_row(&grid->rows, y);
    int32_t own = cell_near(layout, at).x;
    int32_t limit = cell_near(layout, (wp_point){at.x + reach, 0}).x + 1;
    int32_t first = cell_near(layout, (wp_point){at.x - reach, 0}).x;
    while ((first = wp_bit_row_find(row, first, limit, true)) < limit) {
        int32_t end = wp_bit_row_find(row, first, limit, false);
        wp_location found =
            wp_grid_location(grid, (wp_cell){(int32_t)wp_clamp(own, first, end - 1), y});
        if (component == WP_ANY_COMPONENT || component == found.component) {
            wp_nearest_offer(nearest, &found, wp_distance(point, found.point),
                             1e-9 * grid->frame.cell_size.x);
        }
        first = end;
    }
    return true;
}

static void find_nearest(const wp_space *space, wp_point point, uint32_t component,
                         wp_nearest *nearest)
{
    const wp_grid *grid = (const wp_grid *)space;
    int32_t y = cell_near(&grid->cells.layout, in_cells(&grid->frame, point)).y;
    for (int32_t away = 0, rows_in_reach = 1; rows_in_reach > 0; away++) {
        rows_in_reach = offer_row(grid, point, y - away, component, nearest) +
                        offer_row(grid, point, y + away + 1, component, nearest);
    }
}

static wp_status choose(const wp_space *space, const wp_path_options *options,
                        wp_algorithm *algorithm)
{
    (void)space;
    bool uniform = options->movement.prices.uniform;
    *algorithm = options->algorithm;
    if (*algorithm == WP_ALGORITHM_AUTO) {
        /* Jumps would pass over the cell where the budget runs out. */
        bool needs_steps = options->partial && isfinite(options->max_cost);
        *algorithm = uniform && !needs_steps ? WP_ALGORITHM_JPS : WP_ALGORITHM_ASTAR;
    }
    return *algorithm == WP_ALGORITHM_JPS && !uniform ? WP_NEEDS_UNIFORM_COST : WP_OK;
}

static wp_status start(const wp_space *space, wp_search *search)
{
    wp_grid_graph *graph = wp_arena_allocate(&search->arena, 1, sizeof *graph);
    if (!graph) {
        return WP_NO_MEMORY;
    }
    wp_grid_graph_init(graph, (const wp_grid *)space, search);
    if (search->algorithm == WP_ALGORITHM_JPS) {
        wp_grid_use_jumps(graph);
    } else if (search->options.algorithm == WP_ALGORITHM_AUTO) {
        wp_grid_use_canonical_steps(graph);
    } else {
        wp_grid_use_steps(graph);
    }
    return wp_best_first_start(search, &graph->graph);
}

static void destroy(wp_space *space)
{
    wp_grid *grid = (wp_grid *)space;
    wp_blocks_destroy(&grid->rows);
    wp_blocks_destroy(&grid->columns);
    wp_labels_destroy(&grid->labels);
    wp_cells_destroy(&grid->cells);
}

static wp_status make_exact(const wp_space *space, wp_space **exact);

/* With the plan's cells and no more. NULL when memory runs out. */
static wp_grid *begin(wp_grid_plan *plan)
{
    static const wp_space_methods methods = {.locate = locate,
                                             .nearest = find_nearest,
                                             .choose = choose,
                                             .start = start,
                                             .make_exact = make_exact,
                                             .destroy = destroy};
    wp_grid *grid = wp_space_create(sizeof *grid, &methods);
    if (!grid) {
        wp_cells_destroy(&plan->cells);
        return NULL;
    }
    grid->cells = plan->cells;
    grid->frame = plan->frame;
    grid->size = plan->size;
    grid->are_cells_shared = plan->are_cells_shared;
    grid->across_corners = plan->across_corners;
    return grid;
}

/* The same, sharing the rest with `old`. */
static wp_grid *begin_from(const wp_grid *old, wp_grid_plan *plan)
{
    wp_grid *grid = begin(plan);
    if (grid) {
        wp_shared_mark_edited(grid);
        grid->rows = wp_blocks_share(&old->rows);
        grid->columns = wp_blocks_share(&old->columns);
        grid->labels = wp_labels_share(&old->labels);
    }
    return grid;
}

static wp_status deliver(wp_space **space, wp_grid *grid, wp_status status)
{
    wp_footprint *footprint = &grid->space.footprint;
    wp_footprint_add(footprint, wp_blocks_footprint(&grid->rows));
    wp_footprint_add(footprint, wp_blocks_footprint(&grid->columns));
    if (!grid->are_cells_shared) {
        wp_footprint_add(footprint, wp_blocks_footprint(&grid->cells.tiles));
    }
    wp_labels_report(&grid->labels, &grid->space);
    return wp_space_deliver(space, &grid->space, status);
}

static wp_status make_exact(const wp_space *space, wp_space **exact)
{
    const wp_grid *old = (const wp_grid *)space;
    wp_grid_plan plan = {.cells = wp_cells_share(&old->cells),
                         .are_cells_shared = old->are_cells_shared,
                         .frame = old->frame,
                         .size = old->size,
                         .across_corners = old->across_corners};
    wp_grid *grid = begin_from(old, &plan);
    WP_NEED(grid);
    return deliver(exact, grid, wp_grid_label_afresh(grid, NULL));
}

static wp_status build(wp_grid *grid, const bool *open, const wp_cancel *cancel)
{
    WP_TRY(wp_bit_rows_create(&grid->rows, &grid->cells, open, false, cancel));
    WP_TRY(wp_bit_rows_create(&grid->columns, &grid->cells, open, true, cancel));
    return wp_label_cells(&grid->labels, &grid->cells.layout, &grid->rows, grid->across_corners,
                          cancel);
}

wp_status wp_grid_create(wp_space **space, wp_grid_plan *plan, const wp_cancel *cancel)
{
    wp_grid *grid = begin(plan);
    WP_NEED(grid);
    return deliver(space, grid, build(grid, plan->open, cancel));
}

wp_status wp_grid_repair(wp_space **space, const wp_space *old, wp_grid_plan *plan,
                         const wp_cancel *cancel)
{
    const wp_grid *best = (const wp_grid *)wp_space_best_known(old);
    wp_grid *grid = begin_from(best, plan);
    WP_NEED(grid);
    return deliver(space, grid, wp_grid_mend(grid, best, plan->open, cancel));
}
