/* The moves from one cell, as a set of bits.
 *
 * The 3 x 3 cells around a cell are bits 0-2, 4-6 and 8-10 of a word, so the move (dx, dy) is the
 * bit 4 dy + dx away from the middle one. The same layout says which of those cells are open. */
#pragma once

#include "base/compiler.h"
#include "grid/bit_rows.h"
#include "grid/frame.h"

typedef uint32_t wp_moves;

enum {
    WP_MOVE_MIDDLE = 5,
    WP_MOVE_BITS = 11,
    WP_MOVES_STRAIGHT = 0x252,
    WP_MOVES_DIAGONAL = 0x505,
};

/* The move that lies `offset` bits from the middle. */
WP_INLINE wp_moves wp_move(int offset)
{
    return 1U << (WP_MOVE_MIDDLE + offset);
}

/* The step that a bit stands for. */
WP_INLINE wp_cell wp_step_of(int bit)
{
    return (wp_cell){(bit & 3) - 1, (bit >> 2) - 1};
}

/* The neighbour of a cell that the move at `bit` leads to. */
WP_INLINE wp_cell wp_cell_after(wp_cell cell, int bit)
{
    wp_cell step = wp_step_of(bit);
    return (wp_cell){cell.x + step.x, cell.y + step.y};
}

/* A hex touches the four cells that a square does, and two more on the side that it leans to. A
 * diamond lacks the two in its own line. */
WP_INLINE wp_moves wp_hex_moves(wp_topology topology, wp_cell cell)
{
    wp_moves diagonals = wp_is_shifted(topology, cell.y) ? 0x404 : 0x101;
    if (wp_has_hex_columns(topology)) {
        diagonals = wp_is_shifted(topology, cell.x) ? 0x500 : 0x005;
    }
    wp_moves along = wp_has_hex_columns(topology) ? 0x202 : 0x050;
    return (WP_MOVES_STRAIGHT | diagonals) & ~(wp_has_diamonds(topology) ? along : 0);
}

/* The moves to the neighbours that are in this cell's component if they are open. */
WP_INLINE wp_moves wp_joining_moves(wp_topology topology, bool across_corners, wp_cell cell)
{
    return topology != WP_SQUARES ? wp_hex_moves(topology, cell)
                                  : WP_MOVES_STRAIGHT | (across_corners ? WP_MOVES_DIAGONAL : 0);
}

WP_INLINE int wp_sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

WP_INLINE wp_moves wp_open_around(const wp_bit_rows *rows, wp_cell cell)
{
    return (wp_moves)((wp_bits_from(wp_bit_row(rows, cell.y - 1), cell.x - 1) & 7) |
                      (wp_bits_from(wp_bit_row(rows, cell.y), cell.x - 1) & 7) << 4 |
                      (wp_bits_from(wp_bit_row(rows, cell.y + 1), cell.x - 1) & 7) << 8);
}

WP_INLINE wp_moves wp_legal_moves(wp_moves open, wp_diagonal rule)
{
    /* Each straight neighbour, spread to the two diagonals beside it. */
    wp_moves above_or_below = (open & 0x202) << 1 | (open & 0x202) >> 1;
    wp_moves left_or_right = (open & 0x050) << 4 | (open & 0x050) >> 4;
    wp_moves diagonals = 0;
    if (rule == WP_DIAGONAL_NO_CORNERS) {
        diagonals = above_or_below & left_or_right;
    } else if (rule == WP_DIAGONAL_ONE_CORNER) {
        diagonals = above_or_below | left_or_right;
    } else if (rule == WP_DIAGONAL_ALWAYS) {
        diagonals = WP_MOVES_DIAGONAL;
    }
    return open & (WP_MOVES_STRAIGHT | diagonals);
}

/* The legal moves on any grid. Hexes have no diagonal rule. */
WP_INLINE wp_moves wp_moves_from(wp_moves open, wp_topology topology, wp_diagonal rule,
                                 wp_cell cell)
{
    return topology == WP_SQUARES ? wp_legal_moves(open, rule)
                                  : open & wp_hex_moves(topology, cell);
}

/* `moves` if the cell `offset` bits from the middle is blocked. */
WP_INLINE wp_moves wp_if_blocked(wp_moves open, int offset, wp_moves moves)
{
    return moves & ((open >> (WP_MOVE_MIDDLE + offset) & 1) - 1);
}

/* The moves worth making after the move `last`, where all cells around cost the same.
 *
 * Of the shortest paths that differ only in the order of their steps, one takes its diagonal
 * steps (with no diagonals, its vertical ones) as early as it can. That path goes on as it came,
 * unless a wall kept it from turning sooner. (Harabor and Grastien, 2011.) The result may hold
 * moves that are not legal. */
WP_INLINE wp_moves wp_canonical_moves(wp_moves open, wp_diagonal rule, wp_cell last)
{
    int across = last.x;
    int down = 4 * last.y;
    int ahead = across + down;
    bool cuts = rule >= WP_DIAGONAL_ONE_CORNER;
    if (ahead == 0) {
        return WP_MOVES_STRAIGHT | WP_MOVES_DIAGONAL;
    }
    if (across != 0 && down != 0) {
        wp_moves moves = wp_move(ahead) | wp_move(across) | wp_move(down);
        return !cuts ? moves
                     : moves | wp_if_blocked(open, -across, wp_move(down - across)) |
                           wp_if_blocked(open, -down, wp_move(across - down));
    }
    int side = 4 * last.x + last.y;
    if (cuts) {
        return wp_move(ahead) | wp_if_blocked(open, side, wp_move(ahead + side)) |
               wp_if_blocked(open, -side, wp_move(ahead - side));
    }
    if (rule == WP_DIAGONAL_NEVER && down != 0) {
        return wp_move(ahead) | wp_move(side) | wp_move(-side);
    }
    return wp_move(ahead) |
           wp_if_blocked(open, side - ahead, wp_move(side) | wp_move(ahead + side)) |
           wp_if_blocked(open, -side - ahead, wp_move(-side) | wp_move(ahead - side));
}
