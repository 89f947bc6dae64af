#include "grid/bit_rows.h"

enum {
    MOST_WORDS = WP_MAX_GRID_SIDE / WP_TILE_SIDE + 2 * WP_MARGIN_WORDS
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

/* Lines are read from the last to the first, as if they were rows. */
typedef struct line_reader {
    const wp_bit_source *source;
    wp_window cells; /* the cells that decide the wanted bits; the window begins on a word */
    /* For each column of those cells: in how many consecutive lines the agent's width has fitted
     * there. */
    uint16_t *depths;
    uint32_t *words; /* of the line in hand, from its first cell */
} line_reader;

static wp_window whole_of(const wp_bit_source *source)
{
    wp_window whole = wp_whole_window(&source->cells->layout);
    return source->transposed ? wp_window_turned(whole) : whole;
}

/* Clears the bits of the current line where the agent does not fit. */
static void erode(const line_reader *work)
{
    int32_t size = work->source->size;
    int32_t width = 0;
    for (int32_t x = work->cells.end.x - 1; x >= work->cells.first.x; x--) {
        uint32_t *word = &work->words[x / WP_TILE_SIDE];
        uint16_t *depth = &work->depths[x - work->cells.first.x];
        width = *word >> x % WP_TILE_SIDE & 1 ? width + 1 : 0;
        *depth = width >= size ? (uint16_t)(*depth + 1) : 0;
        *word &= ~((uint32_t)(*depth < size) << x % WP_TILE_SIDE);
    }
}

static wp_status rewrite(wp_bit_rows *rows, const uint32_t *words, int32_t line, wp_window window)
{
    for (int32_t x = window.first.x; x < window.end.x; x += WP_TILE_SIDE) {
        if (words[x / WP_TILE_SIDE] != wp_bit_rows_word(rows, (wp_cell){x, line})) {
            uint32_t *line_words = wp_blocks_write(rows, (size_t)line + 1);
            WP_TRY_ALLOC(line_words);
            line_words[WP_MARGIN_WORDS + x / WP_TILE_SIDE] = words[x / WP_TILE_SIDE];
        }
    }
    return WP_OK;
}

static wp_status read_lines(wp_bit_rows *rows, const line_reader *work, wp_window window)
{
    const wp_bit_source *source = work->source;
    for (int32_t line = work->cells.end.y - 1; line >= window.first.y; line--) {
        WP_TRY(wp_cancel_poll(source->cancel));
        for (int32_t x = window.first.x; x < work->cells.end.x; x += WP_TILE_SIDE) {
            work->words[x / WP_TILE_SIDE] =
                read_word(source->cells, source->open, source->transposed, line, x);
        }
        if (work->depths) {
            erode(work);
        }
        if (line < window.end.y) {
            WP_TRY(wp_bit_row(rows, line)
                       ? rewrite(rows, work->words, line, window)
                       : wp_blocks_store(rows, (size_t)line + 1, work->words - WP_MARGIN_WORDS));
        }
    }
    return WP_OK;
}

/* Lines that do not exist yet are created. The window must then span their whole length. */
wp_status wp_bit_rows_update(wp_bit_rows *rows, const wp_bit_source *source, wp_window window)
{
    uint32_t words[MOST_WORDS];
    memset(words, 0, rows->block_bytes);
    window = source->transposed ? wp_window_turned(window) : window;
    window.first.x = wp_corner_of(window.first).x;
    wp_cell end = {wp_tiles_over(window.end.x) * WP_TILE_SIDE + source->size - 1,
                   window.end.y + source->size - 1};
    line_reader work = {source, wp_window_overlap((wp_window){window.first, end}, whole_of(source)),
                        .words = words + WP_MARGIN_WORDS};
    if (source->size > 1) {
        work.depths =
            wp_allocate_zeroed((size_t)(work.cells.end.x - window.first.x), sizeof(uint16_t));
        WP_TRY_ALLOC(work.depths);
    }
    wp_status status = read_lines(rows, &work, window);
    wp_free(work.depths);
    return status;
}

wp_status wp_bit_rows_create(wp_bit_rows *rows, const wp_bit_source *source)
{
    static const uint32_t blocked[MOST_WORDS];
    wp_cell end = whole_of(source).end;
    size_t word_count = (size_t)wp_tiles_over(end.x) + 2 * (size_t)WP_MARGIN_WORDS;
    WP_TRY(wp_blocks_create(rows, (size_t)end.y + 2, word_count * sizeof blocked[0]));
    WP_TRY(wp_blocks_store(rows, 0, blocked));
    WP_TRY(wp_blocks_store(rows, (size_t)end.y + 1, blocked));
    return wp_bit_rows_update(rows, source, wp_whole_window(&source->cells->layout));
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
