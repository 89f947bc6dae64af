/* The grid space: a map's cells as an agent finds them, open or blocked.
 *
 * It depends only on which terrains block and on whether the agent can pass between two cells
 * that touch at a corner. Prices and the other diagonal rules are applied by each search, so
 * queries that differ in those share one grid. */
#pragma once

#include "grid/labels.h"
#include "search/space.h"

typedef struct wp_grid {
    wp_space space;
    const wp_cells *cells;
    wp_bit_rows rows;
    wp_bit_rows columns;
    wp_labels labels;
} wp_grid;

/* `cells` must outlive the space. `open` says which terrains are. */
wp_status wp_grid_create(wp_space **space, const wp_cells *cells, const bool *open,
                         bool across_corners, const wp_cancel *cancel);
