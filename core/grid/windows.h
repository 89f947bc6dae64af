/* Rectangles of cells. */
#pragma once

#include "grid/frame.h"

/* The cells from `first` up to, but without, the column and the row of `end`. */
typedef struct wp_window {
    wp_cell first;
    wp_cell end;
} wp_window;

/* Cells side by side in a row. */
typedef struct wp_span {
    int32_t y;
    int32_t first;
    int32_t end;
} wp_span;

typedef WP_ARRAY(wp_span) wp_spans;

static inline wp_window wp_whole_window(const wp_layout *layout)
{
    return (wp_window){.end = {layout->width, layout->height}};
}

static inline int32_t wp_lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t wp_greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline wp_window wp_window_at(wp_cell first, int32_t side)
{
    return (wp_window){first, {first.x + side, first.y + side}};
}

static inline bool wp_window_is_empty(wp_window window)
{
    return window.first.x >= window.end.x || window.first.y >= window.end.y;
}

/* The number of cells in a window, which is 0 if it is empty. */
static inline size_t wp_window_area(wp_window window)
{
    return (size_t)wp_greater(window.end.x - window.first.x, 0) *
           (size_t)wp_greater(window.end.y - window.first.y, 0);
}

static inline bool wp_window_holds(wp_window window, wp_cell cell)
{
    return cell.x >= window.first.x && cell.x < window.end.x && cell.y >= window.first.y &&
           cell.y < window.end.y;
}

static inline wp_window wp_window_overlap(wp_window a, wp_window b)
{
    return (wp_window){{wp_greater(a.first.x, b.first.x), wp_greater(a.first.y, b.first.y)},
                       {wp_lesser(a.end.x, b.end.x), wp_lesser(a.end.y, b.end.y)}};
}

static inline wp_window wp_window_grown(wp_window window, int32_t margin)
{
    return (wp_window){{window.first.x - margin, window.first.y - margin},
                       {window.end.x + margin, window.end.y + margin}};
}

static inline wp_window wp_window_turned(wp_window window)
{
    return (wp_window){{window.first.y, window.first.x}, {window.end.y, window.end.x}};
}

/* The cells where an agent of that size, standing by its top left corner, covers some of the
 * window. The window must not be empty. */
static inline wp_window wp_window_reach(wp_window window, int32_t size)
{
    window.first = (wp_cell){wp_greater(window.first.x - size + 1, 0),
                             wp_greater(window.first.y - size + 1, 0)};
    return window;
}

/* The body runs for each cell of a window, row by row. */
#define WP_EACH_CELL(cell, window)                                                                 \
    for (wp_cell cell = (window).first; (cell).y < (window).end.y; (cell).y++)                     \
        for ((cell).x = (window).first.x; (cell).x < (window).end.x; (cell).x++)

/* The first cell of the tile that holds a cell of the map. */
static inline wp_cell wp_corner_of(wp_cell cell)
{
    return (wp_cell){cell.x & -WP_TILE_SIDE, cell.y & -WP_TILE_SIDE};
}

/* The body runs with the first cell of each tile that a window of the map meets. */
#define WP_EACH_CORNER(corner, window)                                                             \
    for (wp_cell corner = wp_corner_of((window).first); (corner).y < (window).end.y;               \
         (corner) = wp_next_corner(window, corner))

static inline wp_cell wp_next_corner(wp_window window, wp_cell corner)
{
    return corner.x + WP_TILE_SIDE < window.end.x
               ? (wp_cell){corner.x + WP_TILE_SIDE, corner.y}
               : (wp_cell){wp_corner_of(window.first).x, corner.y + WP_TILE_SIDE};
}

/* The window's columns among those of the tile that begins at column `left`, as bits. */
static inline uint32_t wp_window_word(wp_window window, int32_t left)
{
    int32_t first = wp_greater(window.first.x - left, 0);
    int32_t end = wp_lesser(window.end.x - left, WP_TILE_SIDE);
    return first < end ? (uint32_t)((UINT64_C(1) << end) - (UINT64_C(1) << first)) : 0;
}

/* The least window around the set bits of a tile, which has a word a row. Empty if none is. */
static inline wp_window wp_window_around(const uint32_t *rows, wp_cell corner)
{
    uint32_t columns = 0;
    uint32_t lines = 0;
    for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
        columns |= rows[y];
        lines |= (uint32_t)(rows[y] != 0) << y;
    }
    return lines == 0
               ? (wp_window){corner, corner}
               : (wp_window){{corner.x + __builtin_ctz(columns), corner.y + __builtin_ctz(lines)},
                             {corner.x + WP_TILE_SIDE - __builtin_clz(columns),
                              corner.y + WP_TILE_SIDE - __builtin_clz(lines)}};
}

/* Takes the span at `next`, and as many of the following spans as make a rectangle with it. */
static inline wp_window wp_take_window(const wp_spans *spans, size_t *next)
{
    wp_span span = spans->items[*next];
    wp_window window = {{span.first, span.y}, {span.end, span.y}};
    for (; *next < spans->count; ++*next, window.end.y++) {
        span = spans->items[*next];
        if (span.y != window.end.y || span.first != window.first.x || span.end != window.end.x) {
            break;
        }
    }
    return window;
}

/* The cell of a window that is nearest to `cell`. The window must not be empty.
 *
 * Among diamonds, a cell far along a line is one step nearer in every other line. */
static inline wp_cell wp_nearest_in(wp_topology topology, wp_window window, wp_cell cell)
{
    wp_cell clamped = {wp_lesser(wp_greater(cell.x, window.first.x), window.end.x - 1),
                       wp_lesser(wp_greater(cell.y, window.first.y), window.end.y - 1)};
    for (int32_t side = -1; wp_has_diamonds(topology) && side <= 1; side += 2) {
        wp_cell other = clamped;
        *(wp_has_hex_columns(topology) ? &other.x : &other.y) += side;
        if (wp_window_holds(window, other) &&
            wp_hex_steps(topology, cell, other) < wp_hex_steps(topology, cell, clamped)) {
            return other;
        }
    }
    return clamped;
}
