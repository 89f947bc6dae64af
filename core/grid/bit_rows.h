/* Which cells are open, one bit each, so that a search reads many cells with one load.
 *
 * The same type holds a grid's rows and, transposed, its columns. There is a blocked line before
 * the first and after the last, and 64 blocked cells at both ends of each, so readers check no
 * bounds. */
#pragma once

#include <string.h>

#include "base/cancel.h"
#include "grid/cells.h"
#include "grid/windows.h"

enum {
    WP_BIT_ROW_MARGIN = 64,
    WP_MARGIN_WORDS = WP_BIT_ROW_MARGIN / WP_TILE_SIDE
};

typedef wp_blocks wp_bit_rows;

/* What bit rows are made from. A cell is open if the square of `size` cells a side that has its
 * top left corner there lies wholly on the map, and wholly on open terrains. */
typedef struct wp_bit_source {
    const wp_cells *cells;
    const bool *open;
    int32_t size;
    bool transposed;
    const wp_cancel *cancel;
} wp_bit_source;

/* Destroy `rows` with wp_blocks_destroy, even after a failure. */
wp_status wp_bit_rows_create(wp_bit_rows *rows, const wp_bit_source *source);

/* Recomputes the bits of a window, rounded out to whole words, and copies the lines that change. */
wp_status wp_bit_rows_update(wp_bit_rows *rows, const wp_bit_source *source, wp_window window);

/* `line` may be -1 or one past the last. Cell `i` is bit `WP_BIT_ROW_MARGIN + i`. */
static inline const uint8_t *wp_bit_row(const wp_bit_rows *rows, int32_t line)
{
    return rows->at[line + 1];
}

static inline uint64_t wp_load_bits(const uint8_t *row, size_t byte)
{
    uint64_t bits = 0;
    memcpy(&bits, row + byte, sizeof bits);
    return bits;
}

/* The bits of the cells from `first` on, starting at bit 0. At least 57 are valid. `first` may
 * be -1. */
static inline uint64_t wp_bits_from(const uint8_t *row, int32_t first)
{
    size_t bit = (size_t)first + WP_BIT_ROW_MARGIN;
    return wp_load_bits(row, bit / 8) >> bit % 8;
}

/* The bits of a tile's width of cells, from `first` on. */
static inline uint32_t wp_bit_rows_word(const wp_bit_rows *rows, wp_cell first)
{
    return (uint32_t)wp_bits_from(wp_bit_row(rows, first.y), first.x);
}

static inline bool wp_bit_rows_is_open(const wp_bit_rows *rows, wp_cell cell)
{
    return wp_bits_from(wp_bit_row(rows, cell.y), cell.x) & 1;
}

/* The first cell from `first` on whose bit equals `open`. The result is `length` or more if
 * there is none before `length`. */
int32_t wp_bit_row_find(const uint8_t *row, int32_t first, int32_t length, bool open);
