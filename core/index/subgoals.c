#include "index/subgoals.h"

#include "index/allowance.h"

/* The 32 cells from `first` on, each with its neighbour (dx, dy) in its place. */
static uint32_t beside(const wp_bit_rows *lines, wp_cell first, int dx, int dy)
{
    return wp_bit_rows_word(lines, (wp_cell){first.x + dx, first.y + dy});
}

/* Those where a path that comes along `way` can go on diagonally past a wall at `side`, but could
 * not have gone diagonally first. */
static uint32_t cut_past(const wp_bit_rows *lines, wp_cell first, wp_cell way, wp_cell side,
                         wp_diagonal rule)
{
    uint32_t behind = beside(lines, first, -way.x, -way.y);
    uint32_t is_passable = rule == WP_DIAGONAL_ALWAYS
                               ? behind | beside(lines, first, side.x - way.x, side.y - way.y)
                               : behind & beside(lines, first, way.x, way.y);
    return is_passable & ~beside(lines, first, side.x, side.y) &
           beside(lines, first, side.x + way.x, side.y + way.y);
}

/* A subgoal is a cell between two steps that can be neither swapped nor cut short. The rule is the
 * same for rows and for columns. */
static uint32_t find_subgoals(const wp_bit_rows *lines, wp_cell first, wp_diagonal rule)
{
    uint32_t found = 0;
    for (int corner = 0; corner < 4; corner++) {
        wp_cell across = {corner % 2 * 2 - 1, 0};
        wp_cell down = {0, corner / 2 * 2 - 1};
        found |= rule >= WP_DIAGONAL_ONE_CORNER
                     ? cut_past(lines, first, across, down, rule) |
                           cut_past(lines, first, down, across, rule)
                     : ~beside(lines, first, across.x, down.y) & beside(lines, first, across.x, 0) &
                           beside(lines, first, 0, down.y);
    }
    return found & beside(lines, first, 0, 0);
}

static void *take(wp_subgoals *subgoals, size_t count, size_t size, wp_index_budget *budget,
                  wp_status *status)
{
    *status = wp_allow_bytes(budget, count, size);
    void *memory = *status == WP_OK ? wp_allocate_zeroed(count, size) : NULL;
    *status = *status == WP_OK && !memory ? WP_NO_MEMORY : *status;
    subgoals->bytes += count * size;
    return memory;
}

static wp_status mark_clear(wp_subgoals *subgoals, wp_clear_lines *clear, const wp_bit_rows *lines,
                            int32_t length, wp_index_budget *budget)
{
    wp_status status = WP_OK;
    clear->stride = ((size_t)length + 63) / 64 + 2 * WP_BIT_ROW_MARGIN / 64;
    clear->words = take(subgoals, lines->count * clear->stride, sizeof(uint64_t), budget, &status);
    WP_TRY(status);
    for (int32_t line = 0; (size_t)line + 2 < lines->count; line++) {
        WP_TRY(wp_allow_work(budget, 8 * clear->stride));
        uint64_t *words = clear->words + (size_t)(line + 1) * clear->stride;
        for (wp_cell first = {0, line}; first.x < length; first.x += 32) {
            uint64_t bits = beside(lines, first, 0, 0) ^ find_subgoals(lines, first, subgoals->rule);
            words[(first.x + WP_BIT_ROW_MARGIN) / 64] |= bits << first.x % 64;
        }
    }
    return WP_OK;
}

static wp_status number(wp_subgoals *subgoals, wp_index_budget *budget)
{
    const wp_grid *grid = subgoals->grid;
    const wp_layout *layout = &grid->cells.layout;
    size_t stride = 2 * subgoals->rows.stride;
    wp_status status = WP_OK;
    subgoals->numbers =
        take(subgoals, grid->rows.count * stride, sizeof(wp_subgoal_word), budget, &status);
    WP_TRY(status);
    for (int32_t y = 0; y < layout->height; y++) {
        WP_TRY(wp_allow_work(budget, 4 * stride));
        wp_subgoal_word *word = subgoals->numbers + (size_t)(y + 1) * stride + WP_BIT_ROW_MARGIN / 32;
        for (wp_cell first = {0, y}; first.x < layout->width; first.x += 32, word++) {
            *word = (wp_subgoal_word){find_subgoals(&grid->rows, first, subgoals->rule),
                                      (wp_node)subgoals->count};
            subgoals->count += (size_t)__builtin_popcount(word->bits);
        }
    }
    wp_node *cell = subgoals->cells = take(subgoals, subgoals->count, sizeof *cell, budget, &status);
    WP_TRY(status);
    for (size_t i = 0; i < grid->rows.count * stride; i++) {
        for (uint32_t bits = subgoals->numbers[i].bits; bits != 0; bits &= bits - 1) {
            int32_t x = (int32_t)(i % stride * 32) - WP_BIT_ROW_MARGIN + __builtin_ctz(bits);
            *cell++ = wp_cell_index(layout, (wp_cell){x, (int32_t)(i / stride) - 1});
        }
    }
    return WP_OK;
}

wp_status wp_subgoals_create(wp_subgoals *subgoals, const wp_grid *grid,
                             const wp_movement *movement, wp_index_budget *budget)
{
    const wp_layout *layout = &grid->cells.layout;
    double across = wp_grid_step_length(grid, movement, 1, 0);
    double slant = movement->diagonal == WP_DIAGONAL_NEVER
                       ? across + wp_grid_step_length(grid, movement, 0, 1)
                       : wp_grid_step_length(grid, movement, 1, 1);
    *subgoals = (wp_subgoals){
        grid, movement->diagonal,
        wp_metric_of(WP_BY_SIDES, &grid->frame, movement->prices.least * across, slant / across)};
    WP_TRY(mark_clear(subgoals, &subgoals->rows, &grid->rows, layout->width, budget));
    WP_TRY(mark_clear(subgoals, &subgoals->columns, &grid->columns, layout->height, budget));
    WP_TRY(number(subgoals, budget));
    /* A sweep finds two in each row at most, and two sweeps pass each row. */
    size_t most = 4 * (size_t)layout->height + 8;
    subgoals->most_joins = 1 + (subgoals->count < most ? subgoals->count : most);
    return WP_OK;
}

void wp_subgoals_destroy(wp_subgoals *subgoals)
{
    wp_free(subgoals->cells);
    wp_free(subgoals->rows.words);
    wp_free(subgoals->columns.words);
    wp_free(subgoals->numbers);
}
