/* Joins are found as jump points are, by diagonal sweeps that scan along the rows and columns that
 * they pass. But no scan goes further than the one before it did, so they soon die out. */
#include "index/subgoal_joins.h"

#include "grid/corners.h"

enum {
    SCAN_CELLS = 56
};

typedef struct finder {
    wp_subgoals subgoals;
    wp_cell from;
    wp_edge *next;
    uint64_t loads;
} finder;

/* How many cells after `from` are clear; or anything from `limit` up, if that many are. */
WP_INLINE int32_t clearance(finder *find, const wp_clear_lines *lines, int32_t line, int32_t from,
                            int step, int32_t limit)
{
    const uint8_t *row = (const uint8_t *)(lines->words + (size_t)(line + 1) * lines->stride);
    int32_t count = 0;
    int32_t run = 0;
    do {
        uint64_t stops = step > 0 ? ~wp_bits_from(row, from + count + 1)
                                  : ~wp_bits_from(row, from - count - SCAN_CELLS) << 8;
        run = step > 0 ? __builtin_ctzll(stops | UINT64_C(1) << SCAN_CELLS)
                       : __builtin_clzll(stops | 1 << 7);
        count += run;
        find->loads++;
    } while (run == SCAN_CELLS && count < limit);
    return count;
}

WP_INLINE bool note(finder *find, wp_cell cell)
{
    wp_node node = wp_subgoal_at(&find->subgoals, cell);
    if (node != WP_NO_NODE) {
        *find->next++ =
            (wp_edge){node, wp_measure_sides(&find->subgoals.metric, find->from, cell, false)};
    }
    return node != WP_NO_NODE;
}

/* Scans `limit` cells at most, and returns the limit for the next scan. */
WP_INLINE int32_t scan(finder *find, wp_cell cell, int dx, int dy, int32_t limit)
{
    int32_t clear = dy == 0 ? clearance(find, &find->subgoals.rows, cell.y, cell.x, dx, limit)
                            : clearance(find, &find->subgoals.columns, cell.x, cell.y, dy, limit);
    if (clear >= limit) {
        return limit;
    }
    note(find, (wp_cell){cell.x + dx * (clear + 1), cell.y + dy * (clear + 1)});
    return clear;
}

/* With no diagonals `dx` is 0, and the scans go left and right. */
WP_INLINE void sweep(finder *find, int dx, int dy, int32_t first_limit, int32_t second_limit)
{
    const wp_bit_rows *rows = &find->subgoals.grid->rows;
    wp_cell cell = find->from;
    while (wp_can_step(rows, cell, dx, dy, dx == 0 ? WP_DIAGONAL_NEVER : find->subgoals.rule)) {
        cell = (wp_cell){cell.x + dx, cell.y + dy};
        if (note(find, cell)) {
            break;
        }
        first_limit = scan(find, cell, dx == 0 ? -1 : dx, 0, first_limit);
        second_limit = scan(find, cell, dx == 0, dx == 0 ? 0 : dy, second_limit);
    }
}

WP_WIDE static size_t join(const wp_subgoals *subgoals, wp_joining *joining)
{
    finder find = {*subgoals, joining->from, joining->joins};
    int32_t left = scan(&find, find.from, -1, 0, INT32_MAX);
    int32_t right = scan(&find, find.from, 1, 0, INT32_MAX);
    if (subgoals->rule == WP_DIAGONAL_NEVER) {
        sweep(&find, 0, -1, left, right);
        sweep(&find, 0, 1, left, right);
    } else {
        int32_t up = scan(&find, find.from, 0, -1, INT32_MAX);
        int32_t down = scan(&find, find.from, 0, 1, INT32_MAX);
        sweep(&find, -1, -1, left, up);
        sweep(&find, 1, -1, right, up);
        sweep(&find, -1, 1, left, down);
        sweep(&find, 1, 1, right, down);
    }
    joining->work += 10 + find.loads / 2;
    return (size_t)(find.next - joining->joins);
}

size_t wp_subgoals_join(const wp_subgoals *subgoals, wp_joining *joining)
{
    return join(subgoals, joining);
}
