/* Connected-component labelling by runs and union-find. Each row is cut into runs of open cells,
 * and runs that touch in neighbouring rows are united. A blocked cell takes the label of an open
 * cell in its tile, so the many tiles that hold a single component are all one shared block. */
#include "grid/build/component_labelling.h"

#include "base/containers/array.h"
#include "base/containers/union_find.h"
#include "grid/moves.h"

#define UNLABELLED UINT32_MAX

typedef struct run {
    uint16_t first;
    uint16_t end;
} run;

typedef struct labelling {
    const wp_grid *grid;
    const wp_layout *layout;
    WP_ARRAY(run) runs;
    wp_indices sets;    /* the union-find parent of each run */
    size_t *row_starts; /* the first run of each row, and the end of the last */
    uint32_t *band;     /* one row of tiles */
} labelling;

static wp_status add_runs(labelling *work, const uint8_t *row)
{
    int32_t width = work->layout->width;
    bool is_joined = wp_has_joined_rows(work->grid->frame.topology);
    for (int32_t first = wp_bit_row_find(row, 0, width, true); first < width;) {
        int32_t end = is_joined ? wp_bit_row_find(row, first, width, false) : first + 1;
        uint32_t number = (uint32_t)work->runs.count;
        if (!WP_PUSH(&work->runs, (run){(uint16_t)first, (uint16_t)end}) ||
            !WP_PUSH(&work->sets, number)) {
            return WP_NO_MEMORY;
        }
        first = wp_bit_row_find(row, end, width, true);
    }
    return WP_OK;
}

/* Whether a cell is joined to the one below it and `dx` to the side. */
static bool reaches_down(const wp_grid *grid, wp_cell cell, int dx)
{
    return wp_joining_moves(grid->frame.topology, grid->across_corners, cell) & wp_move(4 + dx);
}

/* Whether run `a`, in row `y`, is joined to run `b` in the next row. Where diamonds are in
 * columns, only every other cell reaches down, and only diagonally, so the first three
 * candidates are tried. */
static bool are_joined(const wp_grid *grid, run a, run b, int32_t y)
{
    if (!wp_has_diamonds(grid->frame.topology)) {
        if (a.end == b.first) {
            return reaches_down(grid, (wp_cell){a.end - 1, y}, 1);
        }
        if (a.first == b.end) {
            return reaches_down(grid, (wp_cell){a.first, y}, -1);
        }
        return a.first < b.end && b.first < a.end;
    }
    int32_t first = a.first < b.first ? b.first - 1 : a.first;
    for (int32_t x = first; x < first + 3 && x < a.end; x++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (x + dx >= b.first && x + dx < b.end && reaches_down(grid, (wp_cell){x, y}, dx)) {
                return true;
            }
        }
    }
    return false;
}

static void join_to_row_above(labelling *work, int32_t y)
{
    const size_t *starts = &work->row_starts[y - 1];
    for (size_t above = starts[0], below = starts[1]; above < starts[1] && below < starts[2];) {
        run a = work->runs.items[above];
        run b = work->runs.items[below];
        if (are_joined(work->grid, a, b, y - 1)) {
            wp_union_find_unite(work->sets.items, (uint32_t)above, (uint32_t)below);
        }
        /* Runs of single diamonds may abut, so the next one above may reach back to this. */
        if (a.end < b.end ||
            (a.end == b.end && !reaches_down(work->grid, (wp_cell){a.end - 1, y - 1}, 1))) {
            above++;
        } else {
            below++;
        }
    }
}

static void fill_blocked(uint32_t *tile)
{
    uint32_t label = UNLABELLED;
    for (size_t i = 0; i < WP_TILE_CELLS; i++) {
        label = tile[i] < label ? tile[i] : label;
    }
    for (size_t i = 0; i < WP_TILE_CELLS; i++) {
        tile[i] = tile[i] == UNLABELLED ? label : tile[i];
    }
}

static wp_status store_band(labelling *work, wp_components *components, int32_t top)
{
    const wp_layout *layout = work->layout;
    size_t tile_count = (size_t)wp_tiles_over(layout->width);
    memset(work->band, 0xFF, tile_count * components->blocks.block_bytes);
    for (int32_t y = top; work->runs.items && y < top + WP_TILE_SIDE && y < layout->height; y++) {
        uint32_t *row = work->band + wp_row_index(layout, y - top);
        for (size_t i = work->row_starts[y]; i < work->row_starts[y + 1]; i++) {
            for (int32_t x = work->runs.items[i].first; x < work->runs.items[i].end; x++) {
                row[wp_column_index(x)] = work->sets.items[i];
            }
        }
    }
    for (size_t i = 0; i < tile_count; i++) {
        uint32_t *tile = work->band + i * WP_TILE_CELLS;
        fill_blocked(tile);
        WP_TRY(wp_blocks_store(&components->blocks, wp_row_index(layout, top) / WP_TILE_CELLS + i,
                               tile));
    }
    return WP_OK;
}

static double run_length(const void *runs, size_t index)
{
    const run *open_run = (const run *)runs + index;
    return open_run->end - open_run->first;
}

static wp_status label(labelling *work, wp_components *components, const wp_cancel *cancel)
{
    for (int32_t y = 0; y < work->layout->height; y++) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(add_runs(work, wp_bit_row(&work->grid->rows, y)));
        work->row_starts[y + 1] = work->runs.count;
        if (y > 0) {
            join_to_row_above(work, y);
        }
    }
    WP_TRY(wp_components_number(components, work->sets.items, work->sets.count, run_length,
                                work->runs.items));
    for (int32_t top = 0; top < work->layout->height; top += WP_TILE_SIDE) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(store_band(work, components, top));
    }
    return WP_OK;
}

wp_status wp_grid_find_components(wp_grid *grid, const wp_cancel *cancel)
{
    const wp_layout *layout = &grid->cells.layout;
    wp_components *components = &grid->components;
    WP_TRY(
        wp_components_create(components, wp_layout_span(layout) / WP_TILE_CELLS, 2 * WP_TILE_BITS));
    labelling work = {
        .grid = grid,
        .layout = layout,
        .row_starts = wp_allocate_zeroed((size_t)layout->height + 1, sizeof(size_t)),
        .band = wp_allocate((size_t)wp_tiles_over(layout->width), components->blocks.block_bytes),
    };
    wp_status status =
        work.row_starts && work.band ? label(&work, components, cancel) : WP_NO_MEMORY;
    WP_ARRAY_FREE(&work.runs);
    WP_ARRAY_FREE(&work.sets);
    wp_free(work.row_starts);
    wp_free(work.band);
    return status;
}
