/* A simple subgoal graph: a grid of uniform cost, reduced to the cells beside the corners of its
 * walls, which are its subgoals.
 *
 * Two cells are *joined* (direct-h-reachable, in the paper) if every ordering of the fewest steps
 * between them is clear and passes no subgoal. Some cheapest path between any two cells is then a
 * single join, or a chain of joins through subgoals. (Uras, Koenig and Hernández, 2013.) */
#pragma once

#include "grid/grid.h"
#include "grid/metric.h"
#include "index/hub_labels/hub_labels.h"
#include "index/subgoals/clear_lines.h"

/* The subgoals among 32 cells of a row, and the number of the first. Numbers go by rows. */
typedef struct wp_subgoal_word {
    uint32_t bits;
    wp_node first;
} wp_subgoal_word;

typedef struct wp_subgoals {
    const wp_grid *grid;
    wp_diagonal rule;
    wp_metric metric; /* the cost between cells that are joined */
    size_t count;
    size_t most_joins;        /* the most that any cell has, plus one */
    wp_node *cells;           /* the cell index of each subgoal */
    wp_subgoal_word *numbers; /* with a margin all around */
    size_t number_stride;
    /* The first subscript is 0 for rows and 1 for columns. `plain` marks the open cells that are
     * not subgoals. `straight` marks the cells where a canonical path (see grid/moves.h) need not
     * turn, going backwards [0] and forwards [1] along the line. */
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
    uint32_t mask = 1U << bit % 32;
    return word.bits & mask ? word.first + (wp_node)__builtin_popcount(word.bits & (mask - 1))
                            : WP_NO_NODE;
}

WP_INLINE wp_cell wp_subgoal_cell(const wp_subgoals *subgoals, wp_node node)
{
    return wp_cell_at(&subgoals->grid->cells.layout, subgoals->cells[node]);
}

/* The joins of one cell, as they are found. */
typedef struct wp_joining {
    wp_cell from;   /* an open cell */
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

/* Adds every other subgoal that the cell is joined to. Returns the work done. */
uint64_t wp_subgoals_join(const wp_subgoals *subgoals, wp_joining *joining);
