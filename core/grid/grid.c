#include "grid/grid.h"

#include "grid/graph.h"
#include "grid/jumps.h"
#include "grid/steps.h"

static wp_location locate(const wp_space *space, wp_point point)
{
    const wp_grid *grid = (const wp_grid *)space;
    const wp_layout *layout = &grid->cells->layout;
    if (!(point.x >= 0 && point.x < layout->width && point.y >= 0 && point.y < layout->height)) {
        return (wp_location){.ground = WP_GROUND_OUTSIDE};
    }
    wp_cell cell = wp_cell_of(point);
    if (!wp_bit_rows_is_open(&grid->rows, cell)) {
        return (wp_location){.ground = WP_GROUND_BLOCKED};
    }
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .component = wp_labels_at(&grid->labels, wp_cell_index(layout, cell))};
}

static wp_status choose(const wp_path_options *options, wp_algorithm *algorithm)
{
    bool uniform = options->movement.prices.uniform;
    *algorithm = options->algorithm;
    if (*algorithm == WP_ALGORITHM_AUTO) {
        *algorithm = uniform ? WP_ALGORITHM_JPS : WP_ALGORITHM_ASTAR;
    }
    return *algorithm == WP_ALGORITHM_JPS && !uniform ? WP_NEEDS_UNIFORM_COST : WP_OK;
}

static wp_status start(const wp_space *space, wp_search *search)
{
    wp_grid_graph *graph = wp_arena_allocate(&search->arena, 1, sizeof *graph);
    if (!graph) {
        return WP_NO_MEMORY;
    }
    wp_grid_graph_init(graph, (const wp_grid *)space, &search->options);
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
    wp_blocks_destroy(&grid->labels);
    wp_free(grid);
}

static wp_status build(wp_grid *grid, const bool *open, bool across_corners,
                       const wp_cancel *cancel)
{
    WP_TRY(wp_bit_rows_create(&grid->rows, grid->cells, open, false, cancel));
    WP_TRY(wp_bit_rows_create(&grid->columns, grid->cells, open, true, cancel));
    WP_TRY(
        wp_labels_create(&grid->labels, &grid->cells->layout, &grid->rows, across_corners, cancel));
    grid->space.held_bytes =
        sizeof *grid + grid->rows.held_bytes + grid->columns.held_bytes + grid->labels.held_bytes;
    return WP_OK;
}

wp_status wp_grid_create(wp_space **space, const wp_cells *cells, const bool *open,
                         bool across_corners, const wp_cancel *cancel)
{
    static const wp_space_methods methods = {
        .locate = locate, .choose = choose, .start = start, .destroy = destroy};
    wp_grid *grid = WP_NEW(wp_grid);
    if (!grid) {
        return WP_NO_MEMORY;
    }
    *grid = (wp_grid){.space = {.methods = &methods, .references = 1}, .cells = cells};
    wp_status status = build(grid, open, across_corners, cancel);
    if (status != WP_OK) {
        destroy(&grid->space);
        return status;
    }
    *space = &grid->space;
    return WP_OK;
}
