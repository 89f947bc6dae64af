#include "grid/bit_rows.h"

enum {
    MARGIN_WORDS = WP_BIT_ROW_MARGIN / WP_TILE_SIDE
};

/* A word holds one line of one tile. */
static void read_line(uint32_t *words, const wp_cells *cells, const bool *open, bool transposed,
                      int32_t line)
{
    int32_t length = transposed ? cells->layout.height : cells->layout.width;
    size_t stride = transposed ? WP_TILE_SIDE : 1;
    for (int32_t first = 0; first < length; first += WP_TILE_SIDE) {
        wp_cell cell = transposed ? (wp_cell){line, first} : (wp_cell){first, line};
        uint32_t index = wp_cell_index(&cells->layout, cell);
        const wp_terrain *tile = cells->tiles.at[index / WP_TILE_CELLS];
        const wp_terrain *terrains = tile + index % WP_TILE_CELLS;
        uint32_t word = 0;
        for (int32_t i = 0; i < WP_TILE_SIDE && first + i < length; i++) {
            word |= (uint32_t)open[terrains[(size_t)i * stride]] << i;
        }
        *words++ = word;
    }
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
        read_line(words + MARGIN_WORDS, cells, open, transposed, line);
        WP_TRY(wp_blocks_store(rows, (size_t)line + 1, words));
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
