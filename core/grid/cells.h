/* The terrain of each cell of a grid, in shared tiles. */
#pragma once

#include "base/blocks.h"
#include "grid/layout.h"
#include "search/movement.h"

typedef struct wp_cells {
    wp_layout layout;
    wp_blocks tiles;
} wp_cells;

/* Copies `rows`, which holds `width` x `height` terrains. Destroy `cells` even after a failure. */
wp_status wp_cells_create(wp_cells *cells, int32_t width, int32_t height, const wp_terrain *rows);

/* The same cells, in constant time. Writing to either leaves the other alone. */
static inline wp_cells wp_cells_share(const wp_cells *cells)
{
    return (wp_cells){cells->layout, wp_blocks_share(&cells->tiles)};
}

void wp_cells_destroy(wp_cells *cells);

static inline wp_terrain wp_cells_terrain(const wp_cells *cells, uint32_t index)
{
    return ((const wp_terrain *)cells->tiles.at[index / WP_TILE_CELLS])[index % WP_TILE_CELLS];
}
