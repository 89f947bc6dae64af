/* Where a canonical path (see moves.h) that keeps its heading must end, or may have to turn. */
#pragma once

#include "grid/moves.h"

/* Where a path that runs along a line may have to turn towards the line beside it. `side` holds
 * that line's cells, and `behind` and `ahead` the same shifted so that a bit has its neighbour. */
WP_INLINE uint64_t wp_corners(uint64_t side, uint64_t behind, uint64_t ahead, wp_diagonal rule)
{
    return rule >= WP_DIAGONAL_ONE_CORNER ? ~side & ahead : side & ~behind;
}

WP_INLINE bool wp_is_open(const wp_bit_rows *rows, int32_t x, int32_t y)
{
    return wp_bit_rows_is_open(rows, (wp_cell){x, y});
}

/* Whether a step is legal along a diagonal or, under a rule without diagonals, along a column. */
WP_INLINE bool wp_can_step(const wp_bit_rows *rows, wp_cell cell, int dx, int dy, wp_diagonal rule)
{
    if (rule == WP_DIAGONAL_NEVER || rule == WP_DIAGONAL_ALWAYS) {
        return wp_is_open(rows, cell.x + dx, cell.y + dy);
    }
    /* The step crosses a block of 2 x 2 cells, in which the cell that it leaves is known to be
     * open. */
    int32_t left = dx < 0 ? cell.x - 1 : cell.x;
    uint64_t this_row = wp_bits_from(wp_bit_row(rows, cell.y), left) & 3;
    uint64_t next_row = wp_bits_from(wp_bit_row(rows, cell.y + dy), left) & 3;
    if (rule == WP_DIAGONAL_NO_CORNERS) {
        return (this_row & next_row) == 3;
    }
    return (next_row >> (dx > 0) & 1) && (this_row == 3 || next_row == 3);
}

/* Whether a diagonal that has just cut past a wall may have to turn around it. */
WP_INLINE bool wp_rounds_corner(const wp_bit_rows *rows, wp_cell cell, int dx, int dy)
{
    return (!wp_is_open(rows, cell.x - dx, cell.y) && wp_is_open(rows, cell.x - dx, cell.y + dy)) ||
           (!wp_is_open(rows, cell.x, cell.y - dy) && wp_is_open(rows, cell.x + dx, cell.y - dy));
}
