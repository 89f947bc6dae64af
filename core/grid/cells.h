/* The terrain of each cell of a grid, in shared tiles. */
#pragma once

#include "base/containers/blocks.h"
#include "grid/layout.h"
#include "search/movement.h"

typedef struct wp_cells {
    wp_layout layout;
    wp_blocks tiles;
} wp_cells;

/* Copies `rows`, which holds `width` x `height` terrains. Destroy `cells` even after a failure. */
wp_status wp_cells_create(wp_cells *cells, int32_t width, int32_t height, const wp_terrain *rows);

/* Returns a copy in constant time. Writing to either leaves the other unchanged. */
static inline wp_cells wp_cells_share(const wp_cells *cells)
{
    return (wp_cells){cells->layout, wp_blocks_share(&cells->tiles)};
}

void wp_cells_destroy(wp_cells *cells);

static inline wp_terrain wp_cells_terrain(const wp_cells *cells, uint32_t index)
{
    return ((const wp_terrain *)cells->tiles.at[index / WP_TILE_CELLS])[index % WP_TILE_CELLS];
}

/* The terrains from this cell's on, to the end of its row in its tile. */
static inline const wp_terrain *wp_cells_from(const wp_cells *cells, wp_cell cell)
{
    uint32_t index = wp_cell_index(&cells->layout, cell);
    return (const wp_terrain *)cells->tiles.at[index / WP_TILE_CELLS] + index % WP_TILE_CELLS;
}

/* The functions below take two grids of the same size. */

/* Runs the body, in order, for each tile that the two do not share. */
#define WP_EACH_UNSHARED_TILE(tile, a, b) WP_EACH_UNSHARED_BLOCK (tile, &(a)->tiles, &(b)->tiles)

/* Sets a bit for each cell of a tile where the two differ, with one word for each row. Returns
 * how many cells differ. */
size_t wp_cells_compare_tile(const wp_cells *a, const wp_cells *b, size_t tile,
                             uint32_t changes[WP_TILE_SIDE]);

/* Lists the indices of the cells that differ, in order, and returns how many there are. */
size_t wp_cells_list_changes(const wp_cells *a, const wp_cells *b, size_t tile,
                             uint32_t indices[WP_TILE_CELLS]);

/* Makes `cells` share a tile of `other`, if the two are alike there. */
wp_status wp_cells_share_tile(wp_cells *cells, const wp_cells *other, size_t tile);
