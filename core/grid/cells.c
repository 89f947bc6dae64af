#include "grid/cells.h"

static int32_t at_most(int32_t value, int32_t limit)
{
    return value < limit ? value : limit;
}

wp_status wp_cells_create(wp_cells *cells, int32_t width, int32_t height, const wp_terrain *rows)
{
    cells->layout = wp_layout_of(width, height);
    WP_TRY(wp_blocks_create(&cells->tiles, wp_layout_span(&cells->layout) / WP_TILE_CELLS,
                            WP_TILE_CELLS * sizeof(wp_terrain)));
    for (int32_t top = 0; top < height; top += WP_TILE_SIDE) {
        for (int32_t left = 0; left < width; left += WP_TILE_SIDE) {
            /* Past the map's edge a tile repeats the last cell, so a plain tile stays plain. */
            wp_terrain tile[WP_TILE_SIDE][WP_TILE_SIDE];
            for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
                const wp_terrain *row = rows + (size_t)at_most(top + y, height - 1) * (size_t)width;
                for (int32_t x = 0; x < WP_TILE_SIDE; x++) {
                    tile[y][x] = row[at_most(left + x, width - 1)];
                }
            }
            uint32_t first = wp_cell_index(&cells->layout, (wp_cell){left, top});
            WP_TRY(wp_blocks_store(&cells->tiles, first / WP_TILE_CELLS, tile));
        }
    }
    return WP_OK;
}

void wp_cells_destroy(wp_cells *cells)
{
    wp_blocks_destroy(&cells->tiles);
}
