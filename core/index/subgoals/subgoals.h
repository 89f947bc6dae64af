/* A grid of uniform cost, reduced to the cells beside the corners of its walls.
 *
 * Two cells are *joined* if every order of the fewest steps between them is clear, and passes no
 * such subgoal. Some cheapest path between any two cells is then a single join, or a chain of them
 * through subgoals. (Uras, Koenig and Hernández, 2013.) */
#pragma once

#include "grid/grid.h"
#include "grid/metric.h"
#include "index/hub_labels/hub_labels.h"
#include "index/subgoals/clear_lines.h"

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
    size_t most_joins;        /* of any cell, and one to spare */
    wp_node *cells;           /* the index of each */
    wp_subgoal_word *numbers; /* with a margin all around */
    size_t number_stride;
    /* The rows, then the columns. The open cells that are not subgoals; and, going back and going
     * on, those where a canonical path (see moves.h) need not turn. */
    wp_clear_lines plain[2];
    wp_clear_lines straight[2][2];
} wp_subgoals;

/* The grid is borrowed. Destroy `subgoals` even after a failure. */
wp_status wp_subgoals_create(wp_subgoals *subgoals, const wp_grid *grid,
                             const wp_movement *movement, wp_index_budget *budget);

void wp_subgoals_destroy(wp_subgoals *subgoals);

/* The number of the subgoal in a cell, or WP_NO_NODE. The cell may be just off the map. */
WP_INLINE wp_node wp_subgoal_at(const wp_subgoals *subgoals, wp_cell cell)
{
    uint32_t bit = (uint32_t)(cell.x + 32);
    wp_subgoal_word word =
        subgoals->numbers[(size_t)(cell.y + 1) * subgoals->number_stride + bit / 32];
    uint32_t own = 1U << bit % 32;
    return word.bits & own ? word.first + (wp_node)__builtin_popcount(word.bits & (own - 1))
                           : WP_NO_NODE;
}

WP_INLINE wp_cell wp_subgoal_cell(const wp_subgoals *subgoals, wp_node node)
{
    return wp_cell_at(&subgoals->grid->cells.layout, subgoals->cells[node]);
}

/* The joins of one cell, as they are found. */
typedef struct wp_joining {
    wp_cell from;   /* it is open */
    wp_edge *joins; /* room for `most_joins` */
    size_t count;
} wp_joining;

/* Adds a join to the cell if it is a subgoal, and returns whether it is. */
WP_INLINE bool wp_joining_offer(wp_joining *joining, const wp_subgoals *subgoals, wp_cell cell)
{
    wp_node node = wp_subgoal_at(subgoals, cell);
    joining->joins[joining->count] =
        (wp_edge){node, wp_measure_sides(&subgoals->metric, joining->from, cell, false)};
    joining->count += node != WP_NO_NODE;
    return node != WP_NO_NODE;
}

/* Adds all the subgoals that the cell is joined to, but for itself. Returns the work it took. */
uint64_t wp_subgoals_join(const wp_subgoals *subgoals, wp_joining *joining);
