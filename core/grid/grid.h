/* The grid space: a map's cells as an agent finds them, open or blocked.
 *
 * It depends only on which terrains block and on whether the agent can pass between two cells
 * that touch at a corner. Prices and the other diagonal rules are applied by each search, so
 * queries that differ in those share one grid. */
#pragma once

#include "grid/frame.h"
#include "grid/labelling.h"
#include "search/space.h"

typedef struct wp_grid {
    wp_space space;
    wp_cells cells;
    wp_frame frame;
    wp_bit_rows rows;
    wp_bit_rows columns;
    wp_labels labels;
    bool are_cells_shared;
    bool across_corners;
} wp_grid;

typedef struct wp_grid_plan {
    wp_cells cells;        /* the grid takes them over, even on failure */
    bool are_cells_shared; /* with the map, which counts their memory */
    wp_frame frame;
    const bool *open; /* which terrains are */
    int32_t size;     /* of the agent, in cells a side */
    bool across_corners;
} wp_grid_plan;

wp_status wp_grid_create(wp_space **space, wp_grid_plan *plan, const wp_cancel *cancel);

/* The same grid as wp_grid_create would give, but that it may be coarse, in time that grows with
 * what has changed. The plan's cells have come from those of `old` by edits, and it agrees with the
 * old plan in all else, and on every terrain that both grids use. */
wp_status wp_grid_repair(wp_space **space, const wp_space *old, wp_grid_plan *plan,
                         const wp_cancel *cancel);

/* Whether a repair takes some tens of microseconds at most, unless the old grid is worn. */
bool wp_grid_repair_is_brief(const wp_cells *before, const wp_cells *after);

/* Whether its next repair will label it afresh, as one must after a thousand merges. */
bool wp_grid_is_worn(const wp_space *space);

/* The grid as one query sees it, in time that grows with the shapes and hardly with the grid. */
wp_status wp_grid_narrow(wp_space **narrowed, const wp_space *space, const wp_narrowing *narrowing);
