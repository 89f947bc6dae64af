#include "grid/bit_rows.h"

enum {
    MARGIN_WORDS = WP_BIT_ROW_MARGIN / WP_TILE_SIDE
};

/* A word holds one line of one tile: the cells of `line` from `first` on. */
static uint32_t read_word(const wp_cells *cells, const bool *open, bool transposed, int32_t line,
                          int32_t first)
{
    int32_t count = wp_tile_extent(first, transposed ? cells->layout.height : cells->layout.width);
    size_t stride = transposed ? WP_TILE_SIDE : 1;
    const wp_terrain *terrains =
        wp_cells_from(cells, transposed ? (wp_cell){line, first} : (wp_cell){first, line});
    uint32_t word = 0;
    for (int32_t i = 0; i < count; i++) {
        word |= (uint32_t)open[terrains[(size_t)i * stride]] << i;
    }
    return word;
}

wp_status wp_bit_rows_create(wp_bit_rows *rows, const wp_cells *cells, const bool *open,
                             bool transposed, const wp_cancel *cancel)
{
    int32_t line_count = transposed ? cells->layout.width : cells->layout.height;
    int32_t length = transposed ? cells->layout.height : cells->layout.width;
    size_t word_count = (size_t)wp_tiles_over(length) + 2 * (size_t)MARGIN_WORDS;
    uint32_t words[WP_MAX_GRID_SIDE / WP_TILE_SIDE + 2 * MARGIN_WORDS] = {0};

    WP_TRY(wp_blocks_create(rows, (size_t)line_count + 2, word_count * sizeof words[0]));
    WP_TRY(wp_blocks_store(rows, 0, words));
    WP_TRY(wp_blocks_store(rows, (size_t)line_count + 1, words));
    for (int32_t line = 0; line < line_count; line++) {
        WP_TRY(wp_cancel_poll(cancel));
        for (int32_t first = 0; first < length; first += WP_TILE_SIDE) {
            words[MARGIN_WORDS + first / WP_TILE_SIDE] =
                read_word(cells, open, transposed, line, first);
        }
        WP_TRY(wp_blocks_store(rows, (size_t)line + 1, words));
    }
    return WP_OK;
}

wp_status wp_bit_rows_update(wp_bit_rows *rows, const wp_cells *cells, const bool *open,
                             bool transposed, int32_t line, int32_t first, uint32_t *flips)
{
    uint32_t word = read_word(cells, open, transposed, line, first);
    *flips = word ^ wp_bit_rows_word(rows, (wp_cell){first, line});
    if (*flips != 0) {
        uint32_t *words = wp_blocks_write(rows, (size_t)line + 1);
        WP_NEED(words);
        words[MARGIN_WORDS + first / WP_TILE_SIDE] = word;
    }
    return WP_OK;
}

int32_t wp_bit_row_find(const uint8_t *row, int32_t first, int32_t length, bool open)
{
    enum {
        STRIDE = 56
    };
    for (; first < length; first += STRIDE) {
        uint64_t bits = wp_bits_from(row, first);
        uint64_t found = (open ? bits : ~bits) & ((UINT64_C(1) << STRIDE) - 1);
        if (found) {
            return first + __builtin_ctzll(found);
        }
    }
    return length;
}
