/* The canonical path between two cells (see grid/moves.h): a sweep, which is diagonal or, without
 * diagonals, vertical, and then a straight line. */
#pragma once

#include <stdlib.h>

#include "grid/corners.h"
#include "grid/grid.h"

/* The cell where the sweep ends. */
WP_INLINE wp_cell wp_canonical_turn(wp_cell from, wp_cell to, wp_diagonal rule)
{
    int32_t across = abs(to.x - from.x);
    int32_t down = abs(to.y - from.y);
    int32_t steps = across < down ? across : down;
    return rule == WP_DIAGONAL_NEVER ? (wp_cell){from.x, to.y}
                                     : (wp_cell){from.x + wp_sign(to.x - from.x) * steps,
                                                 from.y + wp_sign(to.y - from.y) * steps};
}

/* Whether two cells of one row or column, and all the cells between them, are open. */
WP_INLINE bool wp_is_clear_along(const wp_grid *grid, wp_cell a, wp_cell b)
{
    bool is_row = a.y == b.y;
    const uint8_t *line = is_row ? wp_bit_row(&grid->rows, a.y) : wp_bit_row(&grid->columns, a.x);
    int32_t first = is_row ? wp_lesser(a.x, b.x) : wp_lesser(a.y, b.y);
    int32_t last = is_row ? wp_greater(a.x, b.x) : wp_greater(a.y, b.y);
    return wp_bit_row_find(line, first, last + 1, false) > last;
}

/* Whether the whole canonical path is clear. `from` must be open. */
static inline bool wp_is_canonical_clear(const wp_grid *grid, wp_diagonal rule, wp_cell from,
                                         wp_cell to)
{
    wp_cell turn = wp_canonical_turn(from, to, rule);
    wp_cell step = {wp_sign(turn.x - from.x), wp_sign(turn.y - from.y)};
    if (!wp_is_clear_along(grid, turn, to)) {
        return false;
    }
    while (from.y != turn.y && wp_can_step(&grid->rows, from, step.x, step.y, rule)) {
        from = (wp_cell){from.x + step.x, from.y + step.y};
    }
    return from.y == turn.y;
}
