#include "grid/query/escape.h"

#include "base/build.h"
#include "grid/moves.h"
#include "search/escape.h"

enum {
    CELLS_AN_EXPANSION = 32 /* in the units of wp_spend */
};

typedef struct escape_search {
    wp_escape escape;
    const wp_grid *whole;
    const wp_grid *overlaid;
    wp_diagonal rule;
    size_t budget;
} escape_search;

static wp_status list_steps(wp_escape *escape, wp_node node, wp_escape_steps *steps)
{
    escape_search *search = WP_CONTAINER(escape, escape_search, escape);
    const wp_grid *grid = search->whole;
    WP_TRY(wp_spend(&search->budget, CELLS_AN_EXPANSION));
    wp_cell cell = wp_cell_at(&grid->cells.layout, node);
    wp_moves moves =
        wp_moves_from(wp_open_around(&grid->rows, cell), grid->frame.topology, search->rule, cell);
    for (; moves != 0; moves &= moves - 1) {
        wp_cell offset = wp_step_of(__builtin_ctz(moves));
        wp_cell next = {cell.x + offset.x, cell.y + offset.y};
        double length = wp_grid_step_length(grid, &(wp_movement){.diagonal_cost = WP_SQRT2},
                                            offset.x, offset.y);
        wp_escape_step step = {node, wp_cell_index(&grid->cells.layout, next), length,
                               wp_bit_rows_is_open(&search->overlaid->rows, next)};
        WP_TRY_ALLOC(WP_PUSH(steps, step));
    }
    return WP_OK;
}

/* A diagonal step also needs the cells beside it that its rule asks for. */
static wp_status list_cells(const escape_search *search, const wp_escape_step *step,
                            wp_cell_list *cells)
{
    wp_cell from = wp_cell_at(&search->whole->cells.layout, step->from);
    wp_cell to = wp_cell_at(&search->whole->cells.layout, step->to);
    WP_TRY_ALLOC(WP_PUSH(cells, from));
    if (search->whole->frame.topology != WP_SQUARES || from.x == to.x || from.y == to.y ||
        search->rule == WP_DIAGONAL_ALWAYS) {
        return WP_OK;
    }
    wp_cell across = {to.x, from.y};
    wp_cell down = {from.x, to.y};
    if (search->rule == WP_DIAGONAL_NO_CORNERS) {
        WP_TRY_ALLOC(WP_PUSH(cells, across) && WP_PUSH(cells, down));
    } else {
        WP_TRY_ALLOC(
            WP_PUSH(cells, wp_bit_rows_is_open(&search->whole->rows, across) ? across : down));
    }
    return WP_OK;
}

wp_status wp_grid_find_escapes(wp_cell_list *cells, const wp_grid *whole, const wp_grid *overlaid,
                               wp_cell from, wp_diagonal rule, size_t *budget)
{
    wp_point sides = whole->frame.cell_size;
    escape_search search = {
        {list_steps, wp_cell_index(&whole->cells.layout, from), 1e-9 * wp_min(sides.x, sides.y)},
        whole,
        overlaid,
        rule,
        *budget};
    wp_escape_steps steps = {0};
    wp_status status = wp_find_escapes(&search.escape, &steps);
    for (size_t i = 0; status == WP_OK && i < steps.count; i++) {
        status = list_cells(&search, &steps.items[i], cells);
    }
    WP_ARRAY_FREE(&steps);
    *budget = search.budget;
    return status;
}
