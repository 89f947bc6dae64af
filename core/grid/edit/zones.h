/* What a query's zones mean for an agent on a grid. They apply to all the cells of its body. */
#pragma once

#include "grid/grid.h"

/* The zones within one tile. A tile has this record if an agent that stands in it can cover a
 * zone's cell. */
typedef struct wp_zone_tile {
    uint32_t stops[WP_TILE_SIDE];      /* where the agent's body is stopped, a word a row */
    double extra_costs[WP_TILE_CELLS]; /* of each cell by itself */
} wp_zone_tile;

static inline const wp_zone_tile *wp_grid_zone_tile(const wp_grid *grid, uint32_t index)
{
    return grid->zones ? grid->zones[index / WP_TILE_CELLS] : NULL;
}

/* What the zones charge for covering the cell with that index. */
static inline double wp_grid_extra_cost(const wp_grid *grid, uint32_t index)
{
    const wp_zone_tile *tile = wp_grid_zone_tile(grid, index);
    return tile ? tile->extra_costs[index % WP_TILE_CELLS] : 0;
}

/* For wp_grid_entry_cost alone. */
double wp_grid_body_entry_cost(const wp_grid *grid, uint32_t from, uint32_t to);

/* What the zones add to a step or a link between two indices: the extra cost of each cell that the
 * agent covers at `to`, and did not at `from`. */
static inline double wp_grid_entry_cost(const wp_grid *grid, uint32_t from, uint32_t to)
{
    const wp_zone_tile *tile = wp_grid_zone_tile(grid, to);
    if (!tile) {
        return 0;
    }
    return grid->size == 1 ? tile->extra_costs[to % WP_TILE_CELLS]
                           : wp_grid_body_entry_cost(grid, from, to);
}

/* Whether a path may only start or end with the agent's point in this cell. */
static inline bool wp_grid_stops(const wp_grid *grid, wp_cell cell)
{
    const wp_zone_tile *tile = wp_grid_zone_tile(grid, wp_cell_index(&grid->cells.layout, cell));
    return tile && tile->stops[cell.y % WP_TILE_SIDE] >> cell.x % WP_TILE_SIDE & 1;
}
