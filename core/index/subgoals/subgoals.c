#include "index/subgoals/subgoals.h"

#include "grid/corners.h"

/* For each of the 32 cells from `first` on, whether its neighbour at (dx, dy) is open. */
static uint32_t neighbours(const wp_bit_rows *lines, wp_cell first, int dx, int dy)
{
    return wp_bit_rows_word(lines, (wp_cell){first.x + dx, first.y + dy});
}

/* Of the 32 cells from `first` on, those where a path that comes along `step` can turn round a wall
 * and could not have turned sooner. The rule is the same for rows and for columns. */
static uint32_t find_turns(const wp_bit_rows *lines, wp_cell first, wp_cell step, wp_diagonal rule)
{
    uint32_t behind = neighbours(lines, first, -step.x, -step.y);
    uint32_t found = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        wp_cell side = {sign * step.y, sign * step.x};
        uint32_t level = neighbours(lines, first, side.x, side.y);
        uint32_t passed = neighbours(lines, first, side.x - step.x, side.y - step.y);
        uint32_t cut = ~level & neighbours(lines, first, side.x + step.x, side.y + step.y);
        if (rule == WP_DIAGONAL_ALWAYS) {
            found |= cut & (behind | passed);
        } else if (rule == WP_DIAGONAL_ONE_CORNER) {
            found |= cut & behind & neighbours(lines, first, step.x, step.y);
        } else {
            found |= level & ~passed & behind;
        }
    }
    return found & neighbours(lines, first, 0, 0);
}

static wp_status mark_lines(wp_subgoals *subgoals, bool are_columns, wp_index_budget *budget)
{
    static const wp_cell steps[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const wp_grid *grid = subgoals->grid;
    const wp_bit_rows *lines = are_columns ? &grid->columns : &grid->rows;
    int32_t count = are_columns ? grid->cells.layout.width : grid->cells.layout.height;
    int32_t length = are_columns ? grid->cells.layout.height : grid->cells.layout.width;
    wp_clear_lines *marked[] = {&subgoals->straight[are_columns][0],
                                &subgoals->straight[are_columns][1], &subgoals->plain[are_columns]};
    for (size_t i = 0; i < WP_COUNT(marked); i++) {
        WP_TRY(wp_clear_lines_create(marked[i], count, length, budget));
    }
    for (int32_t line = 0; line < count; line++) {
        WP_TRY(wp_allow_work(budget, 16 * marked[0]->stride));
        for (wp_cell first = {0, line}; first.x < length; first.x += 32) {
            uint32_t stops[WP_COUNT(steps)];
            for (size_t i = 0; i < WP_COUNT(steps); i++) {
                stops[i] = find_turns(lines, first, steps[i], subgoals->rule);
            }
            stops[2] |= stops[0] | stops[1] | stops[3];
            for (size_t i = 0; i < WP_COUNT(marked); i++) {
                uint64_t clear = neighbours(lines, first, 0, 0) & ~stops[i];
                *wp_clear_word(marked[i], line, first.x) |= clear << first.x % 64;
            }
        }
    }
    return WP_OK;
}

static wp_status number_subgoals(wp_subgoals *subgoals, wp_index_budget *budget)
{
    const wp_grid *grid = subgoals->grid;
    const wp_layout *layout = &grid->cells.layout;
    size_t stride = subgoals->number_stride = (size_t)layout->width / 32 + 2;
    size_t word_count = ((size_t)layout->height + 2) * stride;
    WP_TRY(wp_allow_bytes(budget, word_count, sizeof(wp_subgoal_word)));
    subgoals->numbers = wp_allocate_zeroed(word_count, sizeof(wp_subgoal_word));
    WP_TRY_ALLOC(subgoals->numbers);
    for (int32_t y = 0; y < layout->height; y++) {
        wp_subgoal_word *word = subgoals->numbers + (size_t)(y + 1) * stride + 1;
        for (wp_cell first = {0, y}; first.x < layout->width; first.x += 32, word++) {
            uint64_t plain = *wp_clear_word(&subgoals->plain[0], y, first.x) >> first.x % 64;
            *word = (wp_subgoal_word){neighbours(&grid->rows, first, 0, 0) & ~(uint32_t)plain,
                                      (wp_node)subgoals->count};
            subgoals->count += (size_t)__builtin_popcount(word->bits);
        }
    }
    WP_TRY(wp_allow_bytes(budget, subgoals->count, sizeof(wp_node)));
    wp_node *cell = subgoals->cells = wp_allocate(subgoals->count, sizeof *cell);
    WP_TRY_ALLOC(cell);
    for (size_t i = 0; i < word_count; i++) {
        for (uint32_t bits = subgoals->numbers[i].bits; bits != 0; bits &= bits - 1) {
            int32_t x = (int32_t)(i % stride - 1) * 32 + __builtin_ctz(bits);
            *cell++ = wp_cell_index(layout, (wp_cell){x, (int32_t)(i / stride) - 1});
        }
    }
    return wp_allow_work(budget, word_count + subgoals->count);
}

wp_status wp_subgoals_create(wp_subgoals *subgoals, const wp_grid *grid,
                             const wp_movement *movement, wp_index_budget *budget)
{
    double across = wp_grid_step_length(grid, movement, 1, 0);
    double slant = movement->diagonal == WP_DIAGONAL_NEVER
                       ? across + wp_grid_step_length(grid, movement, 0, 1)
                       : wp_grid_step_length(grid, movement, 1, 1);
    *subgoals = (wp_subgoals){
        grid, movement->diagonal,
        wp_metric_of(WP_BY_SIDES, &grid->frame, movement->prices.least * across, slant / across)};
    WP_TRY(mark_lines(subgoals, false, budget));
    WP_TRY(mark_lines(subgoals, true, budget));
    WP_TRY(number_subgoals(subgoals, budget));
    /* A sweep finds at most two subgoals in each row, and two sweeps pass each row. */
    size_t most = 4 * (size_t)grid->cells.layout.height + 8;
    subgoals->most_joins = 1 + (subgoals->count < most ? subgoals->count : most);
    return WP_OK;
}

void wp_subgoals_destroy(wp_subgoals *subgoals)
{
    wp_free(subgoals->cells);
    wp_free(subgoals->numbers);
    for (size_t i = 0; i < 2; i++) {
        wp_free(subgoals->plain[i].words);
        wp_free(subgoals->straight[i][0].words);
        wp_free(subgoals->straight[i][1].words);
    }
}

/* Joins are found as jump points are, by diagonal sweeps that scan along the rows and columns that
 * they pass, except that no scan goes further than the one before it. This makes one scan, and
 * returns the limit for the next. */
WP_INLINE int32_t scan(const wp_subgoals *subgoals, wp_joining *joining, wp_cell cell, wp_cell step,
                       int32_t limit)
{
    int32_t clear = step.y == 0 ? wp_clearance(&subgoals->plain[0], cell.y, cell.x, step.x, limit)
                                : wp_clearance(&subgoals->plain[1], cell.x, cell.y, step.y, limit);
    if (clear >= limit) {
        return limit;
    }
    wp_joining_offer(joining, subgoals,
                     (wp_cell){cell.x + step.x * (clear + 1), cell.y + step.y * (clear + 1)});
    return clear;
}

/* Without diagonals `dx` is 0, and the scans go left and right. Returns the work done. */
WP_INLINE uint64_t sweep(const wp_subgoals *subgoals, wp_joining *joining, int dx, int dy,
                         int32_t first_limit, int32_t second_limit)
{
    uint64_t work = 1;
    wp_cell cell = joining->from;
    while (wp_can_step(&subgoals->grid->rows, cell, dx, dy, subgoals->rule)) {
        cell = (wp_cell){cell.x + dx, cell.y + dy};
        if (wp_joining_offer(joining, subgoals, cell)) {
            break;
        }
        first_limit = scan(subgoals, joining, cell, (wp_cell){dx == 0 ? -1 : dx, 0}, first_limit);
        second_limit =
            scan(subgoals, joining, cell, (wp_cell){dx == 0, dx == 0 ? 0 : dy}, second_limit);
        work += 2 + (uint64_t)(first_limit + second_limit) / 512;
    }
    return work;
}

uint64_t wp_subgoals_join(const wp_subgoals *subgoals, wp_joining *joining)
{
    int32_t left = scan(subgoals, joining, joining->from, (wp_cell){-1, 0}, INT32_MAX);
    int32_t right = scan(subgoals, joining, joining->from, (wp_cell){1, 0}, INT32_MAX);
    uint64_t work = 4;
    for (int dy = -1; dy <= 1; dy += 2) {
        if (subgoals->rule == WP_DIAGONAL_NEVER) {
            work += sweep(subgoals, joining, 0, dy, left, right);
        } else {
            int32_t vertical = scan(subgoals, joining, joining->from, (wp_cell){0, dy}, INT32_MAX);
            work += sweep(subgoals, joining, -1, dy, left, vertical);
            work += sweep(subgoals, joining, 1, dy, right, vertical);
        }
    }
    return work;
}
