/* Successor masks: for each cell of a priced grid of squares, and each step into it, the steps
 * worth taking next.
 *
 * Among cells of one price those are the canonical steps (see grid/moves.h). Anywhere, a step is
 * also pruned if the previous cell has a cheaper path to the step's end. */
#pragma once

#include "grid/move_model.h"
#include "search/index.h"

/* A heading is the number of a move, in the order of their bits. A set of them is a byte. */
typedef struct wp_successor_masks {
    uint8_t after[WP_MOST_STEPS];
} wp_successor_masks;

WP_INLINE int wp_move_of_heading(int heading)
{
    return (int)(0xA9864210U >> 4 * heading & 15);
}

WP_INLINE int wp_heading_of_move(int bit)
{
    return (int)(UINT64_C(0x76504030210) >> 4 * bit & 15);
}

/* The heading of the step between two neighbouring cells, given by their indices. */
WP_INLINE int wp_heading_between(wp_node from, wp_node to)
{
    uint32_t across = (to - from + 1) % 4;
    uint32_t down = (to / WP_TILE_SIDE - from / WP_TILE_SIDE + 1) % 4;
    return wp_heading_of_move((int)(4 * down + across));
}

/* Sets `table`, which is indexed by cell. Leaves it NULL unless the move model is plain, can prune
 * and has no links. Takes the work and the memory out of `budget`. Free the table even after a
 * failure. */
wp_status wp_successor_masks_create(wp_successor_masks **table, const wp_grid *grid,
                                    const wp_movement *movement, wp_index_budget *budget);
