/* The grid space: a map's cells as an agent finds them, open or blocked.
 *
 * It depends only on which terrains block, on the agent's size and on whether it can pass between
 * two cells that touch at a corner. Prices and the other diagonal rules are applied by each search,
 * so queries that differ in those share one grid. */
#pragma once

#include "grid/bit_rows.h"
#include "grid/frame.h"
#include "search/components/components.h"

typedef struct wp_grid {
    wp_space space;
    wp_cells cells;
    wp_frame frame;
    int32_t size;     /* of the agent, in cells a side */
    wp_bit_rows rows; /* where its point may stand */
    wp_bit_rows columns;
    wp_components labels;
    const void **zones;  /* NULL if there are none; else for each tile a wp_zone_tile, or NULL */
    const void *overlay; /* if narrowed: a reference-counted object with its zones, and its lines
                            that differ */
    /* References, which are NULL unless it is a raster: the agent's mesh and, if it is narrowed,
     * the raster before that. See raster.h. */
    const wp_space *mesh;
    const wp_space *unavoided;
    bool are_cells_shared;
    bool across_corners;
    uint64_t open[WP_MAX_TERRAINS / 64]; /* a bit for each terrain: see wp_grid_opens */
} wp_grid;

typedef struct wp_grid_plan {
    wp_cells cells;        /* the grid takes them over, even on failure */
    bool are_cells_shared; /* with the map, which counts their memory */
    wp_frame frame;
    const bool *open; /* which terrains are */
    int32_t size;     /* of the agent, in cells a side */
    bool across_corners;
    size_t terrain_count; /* of the map */
    const wp_space *mesh; /* of a raster; the grid retains it */
} wp_grid_plan;

wp_status wp_grid_create(wp_space **space, wp_grid_plan *plan, const wp_cancel *cancel);

/* The same grid as wp_grid_create would give, but that it may be coarse, in time that grows with
 * what has changed. The plan's cells have come from those of `old` by edits, and it agrees with the
 * old plan in all else, and on every terrain that both grids use. */
wp_status wp_grid_repair(wp_space **space, const wp_space *old, wp_grid_plan *plan,
                         const wp_cancel *cancel);

/* Whether a repair takes some tens of microseconds at most, unless the old grid is worn. */
bool wp_grid_repair_is_brief(const wp_cells *before, const wp_cells *after, int32_t size);

/* Whether its next repair will label it afresh, as one must after a thousand merges. */
bool wp_grid_needs_compaction(const wp_space *space);

/* The grid as one query sees it, in time that grows with the shapes and hardly with the grid. */
wp_status wp_grid_apply_overlay(wp_space **overlaid, const wp_space *space,
                                const wp_query_overlay *overlay);

/* Sets `cell` to the one that holds a point, and returns whether that is on the map. */
bool wp_grid_find_cell(const wp_grid *grid, wp_point point, wp_cell *cell);

/* The same for the cell that stands for a point, which on a raster may be beside that one. */
wp_ground wp_grid_find_ground(const wp_grid *grid, wp_point point, wp_cell *cell);

/* Whether a terrain is ground for this agent, whatever its size and whatever it avoids. */
static inline bool wp_grid_opens(const wp_grid *grid, wp_terrain terrain)
{
    return grid->open[terrain / 64] >> terrain % 64 & 1;
}

/* The rest are for a cell where the agent may stand. */

wp_location wp_grid_location(const wp_grid *grid, wp_cell cell);

/* What entering it costs a unit of length: the dearest price under the agent. */
double wp_grid_price(const wp_grid *grid, const wp_prices *prices, wp_cell cell);

/* What the step to a neighbour costs at a price of 1. */
static inline double wp_grid_step_length(const wp_grid *grid, const wp_movement *movement,
                                         int32_t dx, int32_t dy)
{
    wp_point sides = grid->frame.cell_size;
    if (grid->frame.topology != WP_SQUARES) {
        return wp_hex_step_length(&grid->frame);
    }
    if (dx == 0 || dy == 0) {
        return dx == 0 ? sides.y : sides.x;
    }
    return sides.x == sides.y ? sides.x * movement->diagonal_cost
                              : wp_distance((wp_point){0, 0}, sides);
}
