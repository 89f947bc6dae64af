/* A grid of uniform cost, reduced to the cells beside the corners of its walls.
 *
 * Two cells are *joined* if every order of the fewest steps between them is clear, and passes no
 * such subgoal. Some cheapest path between any two cells is then a single join, or a chain of them
 * through subgoals. (Uras, Koenig and Hernández, 2013.) */
#pragma once

#include "grid/grid.h"
#include "grid/metric.h"
#include "index/hubs.h"

/* A bit for each cell that is open and no subgoal, in lines with margins as in bit_rows.h. */
typedef struct wp_clear_lines {
    uint64_t *words;
    size_t stride; /* the words of a line */
} wp_clear_lines;

/* The subgoals among 32 cells of a row. They are numbered by rows. */
typedef struct wp_subgoal_word {
    uint32_t bits;
    wp_node first;
} wp_subgoal_word;

typedef struct wp_subgoals {
    const wp_grid *grid;
    wp_diagonal rule;
    wp_metric metric; /* the cost between cells that are joined */
    size_t count;
    size_t most_joins; /* of any cell, and one to spare */
    size_t bytes;
    wp_node *cells; /* the index of each */
    wp_clear_lines rows;
    wp_clear_lines columns;
    wp_subgoal_word *numbers; /* laid out as `rows` */
} wp_subgoals;

/* The grid is borrowed. Destroy `subgoals` even after a failure. */
wp_status wp_subgoals_create(wp_subgoals *subgoals, const wp_grid *grid,
                             const wp_movement *movement, wp_index_budget *budget);

void wp_subgoals_destroy(wp_subgoals *subgoals);

/* The number of the subgoal in a cell, or WP_NO_NODE. The cell may be just off the map. */
WP_INLINE wp_node wp_subgoal_at(const wp_subgoals *subgoals, wp_cell cell)
{
    uint32_t bit = (uint32_t)(cell.x + WP_BIT_ROW_MARGIN);
    wp_subgoal_word word =
        subgoals->numbers[(size_t)(cell.y + 1) * 2 * subgoals->rows.stride + bit / 32];
    uint32_t own = 1U << bit % 32;
    return word.bits & own ? word.first + (wp_node)__builtin_popcount(word.bits & (own - 1))
                           : WP_NO_NODE;
}
