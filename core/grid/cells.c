#include "grid/cells.h"

#include <string.h>

#include "grid/windows.h"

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
                const wp_terrain *row =
                    rows + (size_t)wp_lesser(top + y, height - 1) * (size_t)width;
                for (int32_t x = 0; x < WP_TILE_SIDE; x++) {
                    tile[y][x] = row[wp_lesser(left + x, width - 1)];
                }
            }
            uint32_t first = wp_cell_index(&cells->layout, (wp_cell){left, top});
            WP_TRY(wp_blocks_store(&cells->tiles, first / WP_TILE_CELLS, tile));
        }
    }
    return WP_OK;
}

size_t wp_cells_compare_tile(const wp_cells *a, const wp_cells *b, size_t tile,
                             uint32_t changes[WP_TILE_SIDE])
{
    wp_cell corner = wp_tile_corner(&a->layout, tile);
    int32_t width = wp_tile_extent(corner.x, a->layout.width);
    int32_t height = wp_tile_extent(corner.y, a->layout.height);
    const wp_terrain *row_a = a->tiles.at[tile];
    const wp_terrain *row_b = b->tiles.at[tile];
    size_t count = 0;
    memset(changes, 0, WP_TILE_SIDE * sizeof *changes);
    for (int32_t y = 0; y < height; y++, row_a += WP_TILE_SIDE, row_b += WP_TILE_SIDE) {
        if (memcmp(row_a, row_b, WP_TILE_SIDE * sizeof *row_a) != 0) {
            for (int32_t x = 0; x < width; x++) {
                changes[y] |= (uint32_t)(row_a[x] != row_b[x]) << x;
            }
            count += (size_t)__builtin_popcount(changes[y]);
        }
    }
    return count;
}

size_t wp_cells_list_changes(const wp_cells *a, const wp_cells *b, size_t tile,
                             uint32_t indices[WP_TILE_CELLS])
{
    uint32_t changes[WP_TILE_SIDE];
    wp_cells_compare_tile(a, b, tile, changes);
    size_t count = 0;
    for (uint32_t y = 0; y < WP_TILE_SIDE; y++) {
        uint32_t first = (uint32_t)tile * WP_TILE_CELLS + y * WP_TILE_SIDE;
        for (uint32_t bits = changes[y]; bits != 0; bits &= bits - 1) {
            indices[count++] = first + (uint32_t)__builtin_ctz(bits);
        }
    }
    return count;
}

wp_status wp_cells_share_tile(wp_cells *cells, const wp_cells *other, size_t tile)
{
    uint32_t changes[WP_TILE_SIDE];
    if (cells->tiles.at[tile] == other->tiles.at[tile] ||
        wp_cells_compare_tile(cells, other, tile, changes) > 0) {
        return WP_OK;
    }
    return wp_blocks_put(&cells->tiles, tile, wp_ref_retain(other->tiles.at[tile]));
}

void wp_cells_destroy(wp_cells *cells)
{
    wp_blocks_destroy(&cells->tiles);
}
