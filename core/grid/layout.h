/* Where each cell of a grid is kept.
 *
 * Cells lie in tiles of 32 x 32, and a cell's index is its tile's number followed by its place in
 * the tile. Terrain, labels and a search's nodes all use this one index, so what is near on the
 * map is near in memory. Each row of tiles is padded to a power of two, which makes the index a
 * matter of shifts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WP_TILE_BITS = 5,
    WP_TILE_SIDE = 1 << WP_TILE_BITS,
    WP_TILE_CELLS = WP_TILE_SIDE * WP_TILE_SIDE,
    WP_MAX_GRID_SIDE = 32768,
};

typedef struct wp_cell {
    int32_t x;
    int32_t y;
} wp_cell;

typedef struct wp_layout {
    int32_t width;
    int32_t height;
    uint32_t band_bits; /* a row of tiles spans 2 to this many indices */
} wp_layout;

/* How many tiles cover `cells` in a line. */
static inline int32_t wp_tiles_over(int32_t cells)
{
    return (cells + WP_TILE_SIDE - 1) / WP_TILE_SIDE;
}

static inline wp_layout wp_layout_of(int32_t width, int32_t height)
{
    uint32_t bits = 0;
    while ((1 << bits) < wp_tiles_over(width)) {
        bits++;
    }
    return (wp_layout){width, height, bits + 2 * WP_TILE_BITS};
}

/* One more than the greatest index. */
static inline size_t wp_layout_span(const wp_layout *layout)
{
    return (size_t)wp_tiles_over(layout->height) << layout->band_bits;
}

/* How many cells of a tile that begins at `first` are on a line of `length`. */
static inline int32_t wp_tile_extent(int32_t first, int32_t length)
{
    return length - first < WP_TILE_SIDE ? length - first : WP_TILE_SIDE;
}

/* An index is the sum of a part for the column and a part for the row. */
static inline uint32_t wp_column_index(int32_t x)
{
    return (uint32_t)x / WP_TILE_SIDE * WP_TILE_CELLS + (uint32_t)x % WP_TILE_SIDE;
}

static inline uint32_t wp_row_index(const wp_layout *layout, int32_t y)
{
    return ((uint32_t)y / WP_TILE_SIDE << layout->band_bits) +
           (uint32_t)y % WP_TILE_SIDE * WP_TILE_SIDE;
}

static inline uint32_t wp_cell_index(const wp_layout *layout, wp_cell cell)
{
    return wp_row_index(layout, cell.y) + wp_column_index(cell.x);
}

static inline wp_cell wp_cell_at(const wp_layout *layout, uint32_t index)
{
    uint32_t in_band = index & ((1U << layout->band_bits) - 1);
    return (wp_cell){
        (int32_t)(in_band / WP_TILE_CELLS * WP_TILE_SIDE + index % WP_TILE_SIDE),
        (int32_t)((index >> layout->band_bits) * WP_TILE_SIDE +
                  index / WP_TILE_SIDE % WP_TILE_SIDE),
    };
}

/* A tile's first cell. */
static inline wp_cell wp_tile_corner(const wp_layout *layout, size_t tile)
{
    return wp_cell_at(layout, (uint32_t)tile * WP_TILE_CELLS);
}
