/* For each cell of a priced grid of squares, and each step into it, the steps worth taking next.
 *
 * Amid cells of one price those are the canonical ones (see grid/moves.h). Anywhere, a step is also
 * left out if the cell before has a cheaper way to where it leads. */
#pragma once

#include "grid/move_model.h"
#include "search/index.h"

/* A heading is the number of a move, in the order of their bits. A set of them is a byte. */
typedef struct wp_onward {
    uint8_t after[WP_MOST_STEPS];
} wp_onward;

WP_INLINE int wp_move_of_heading(int heading)
{
    return (int)(0xA9864210U >> 4 * heading & 15);
}

WP_INLINE int wp_heading_of_move(int bit)
{
    return (int)(UINT64_C(0x76504030210) >> 4 * bit & 15);
}

/* That of the step between the neighbours with these indices. */
WP_INLINE int wp_heading_between(wp_node from, wp_node to)
{
    uint32_t across = (to - from + 1) % 4;
    uint32_t down = (to / WP_TILE_SIDE - from / WP_TILE_SIDE + 1) % 4;
    return wp_heading_of_move((int)(4 * down + across));
}

/* Sets `table`, by the cells' indices, or leaves it NULL unless the move model is plain, can prune
 * and has no links. The work and the memory are taken out of `budget`. Free it even after a
 * failure. */
wp_status wp_onward_create(wp_onward **table, const wp_grid *grid, const wp_movement *movement,
                           wp_index_budget *budget);
