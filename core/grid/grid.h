/* The data of a grid space: a map's cells as one agent finds them, open or blocked. space.h
 * makes grids.
 *
 * A grid depends only on which terrains block, on the agent's size, and on whether the agent can
 * pass between two cells that touch at a corner. Each search applies the prices and the other
 * diagonal rules itself, so queries that differ only in those share one grid. */
#pragma once

#include "grid/bit_rows.h"
#include "grid/frame.h"
#include "search/components/components.h"

typedef struct wp_grid {
    wp_space space;
    wp_cells cells;
    wp_frame frame;
    int32_t size;        /* of the agent, in cells a side */
    wp_bit_rows rows;    /* the cells where the agent's top left corner may stand */
    wp_bit_rows columns; /* the same bits, transposed */
    wp_components components;
    const void **zones; /* NULL if there are none; else for each tile a wp_zone_tile, or NULL */
    /* A reference, or NULL unless the grid is a query's own. It owns the zones, and the rows and
     * columns that the query's shapes changed. */
    const void *overlay;
    /* References, which are NULL unless the grid is a raster (see query/raster.h): the agent's
     * mesh and, if a query's shapes were laid over the raster, the raster without them. */
    const wp_space *mesh;
    const wp_space *unavoided;
    bool are_cells_shared;
    bool across_corners;
    uint64_t open[WP_MAX_TERRAINS / 64]; /* a bit for each terrain: see wp_grid_opens */
} wp_grid;

/* Sets `cell` to the cell that holds a point, and returns whether that cell is on the map. */
bool wp_grid_find_cell(const wp_grid *grid, wp_point point, wp_cell *cell);

/* Sets `cell` to the cell that stands for a point, and returns its ground. On a raster that may
 * be a neighbour of the cell that holds the point. */
wp_ground wp_grid_find_ground(const wp_grid *grid, wp_point point, wp_cell *cell);

/* Whether a terrain is ground for this agent, whatever its size and whatever it avoids. */
static inline bool wp_grid_opens(const wp_grid *grid, wp_terrain terrain)
{
    return grid->open[terrain / 64] >> terrain % 64 & 1;
}

/* The functions below take a cell where the agent may stand. */

wp_location wp_grid_location(const wp_grid *grid, wp_cell cell);

/* The price of entering a cell: the highest price under the agent's body. */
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
