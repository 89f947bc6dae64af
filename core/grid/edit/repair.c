/* The bits of all the tiles that have changed are corrected first. Then each cell that has
 * opened joins the components around it. Nothing is done about a cell that has closed, since
 * only a search of the whole component could tell whether it has split. That is why a repaired
 * grid's components are stale. */
#include "grid/edit/repair.h"

#include "base/build.h"
#include "base/containers/sort.h"
#include "grid/build/component_labelling.h"
#include "grid/moves.h"

enum {
    BRIEF_TILES = 16,
    BRIEF_CELLS = 256,
    /* In the tables of tiles, rows and columns, which are copied whole. */
    BRIEF_TABLE_PLACES = 1 << 15,
    /* Labelling this many cells afresh takes as long as joining one to its neighbours. */
    CELLS_A_JOIN = 16,
    /* A repair that reaches this many aliases rebuilds the components. A brief repair cannot
     * reach it. */
    TOO_MANY_ALIASES = WP_MOST_ALIASES + 4 * BRIEF_CELLS,
    MOST_VALIDATED_CELLS = 4096
};

typedef struct repair {
    wp_grid *grid;
    const wp_grid *old;
    wp_keyed_list tiles; /* as keys, the tiles where cells have opened; some more than once */
} repair;

/* Sets `window` around the cells where the agent's body covers a change in this tile. Returns an
 * upper bound on how many such cells there are. */
static size_t find_changes(const wp_cells *before, const wp_cells *after, size_t tile, int32_t size,
                           wp_window *window)
{
    uint32_t changes[WP_TILE_SIDE];
    size_t count =
        wp_cells_compare_tile(before, after, tile, changes) * (size_t)size * (size_t)size;
    *window =
        wp_window_reach(wp_window_around(changes, wp_tile_corner(&after->layout, tile)), size);
    return count < wp_window_area(*window) ? count : wp_window_area(*window);
}

/* Returns the bits of one row of a tile that are open in `a` and not in `b`. */
static uint32_t opened_in(const wp_grid *a, const wp_grid *b, wp_cell first)
{
    return wp_bit_rows_word(&a->rows, first) & ~wp_bit_rows_word(&b->rows, first);
}

static wp_status repair_bits(repair *work, wp_bit_source source, wp_window window)
{
    wp_grid *grid = work->grid;
    WP_TRY(wp_bit_rows_update(&grid->rows, &source, window));
    uint32_t flips = 0;
    WP_EACH_CORNER (corner, window) {
        wp_window part = wp_window_overlap(window, wp_window_at(corner, WP_TILE_SIDE));
        uint32_t opened = 0;
        for (wp_cell first = {corner.x, part.first.y}; first.y < part.end.y; first.y++) {
            opened |= opened_in(grid, work->old, first);
            flips |= opened | opened_in(work->old, grid, first);
        }
        uint32_t tile = wp_cell_index(&grid->cells.layout, corner) / WP_TILE_CELLS;
        WP_TRY_ALLOC(opened == 0 || WP_PUSH(&work->tiles, (wp_keyed){tile}));
    }
    grid->components.has_stale_components |= flips != 0;
    source.transposed = true;
    return flips != 0 ? wp_bit_rows_update(&grid->columns, &source, window) : WP_OK;
}

/* The moves to a cell's open neighbours that are in its component. */
static wp_moves joining_moves(const wp_grid *grid, wp_cell cell)
{
    return wp_open_around(&grid->rows, cell) &
           wp_joining_moves(grid->frame.topology, grid->across_corners, cell);
}

static uint32_t component_of(const wp_grid *grid, wp_cell cell)
{
    return wp_components_at(&grid->components, wp_cell_index(&grid->cells.layout, cell));
}

/* Puts a cell that has opened in the component of its neighbours, and merges those. Cells are
 * joined in the order of their indices, so a later neighbour that has also opened has no
 * component yet. */
static wp_status join_cell(wp_grid *grid, const wp_grid *old, wp_cell cell)
{
    const wp_layout *layout = &grid->cells.layout;
    uint32_t index = wp_cell_index(layout, cell);
    uint32_t component = WP_ANY_COMPONENT;
    for (wp_moves moves = joining_moves(grid, cell); moves != 0; moves &= moves - 1) {
        wp_cell next = wp_cell_after(cell, __builtin_ctz(moves));
        if (wp_cell_index(layout, next) > index && !wp_bit_rows_is_open(&old->rows, next)) {
            continue;
        }
        uint32_t other = component_of(grid, next);
        if (component != WP_ANY_COMPONENT && component != other) {
            WP_TRY(wp_component_aliases_merge(&grid->components.aliases, component, other));
        }
        component = wp_component_aliases_find(grid->components.aliases, other);
    }
    return wp_components_set(&grid->components, index, component);
}

/* Sets a bit for each cell of a tile that has opened, and returns how many have. */
static size_t find_opened(const repair *work, wp_cell corner, uint32_t opened[WP_TILE_SIDE])
{
    size_t count = 0;
    for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
        wp_cell first = {corner.x, corner.y + y};
        opened[y] =
            first.y < work->grid->cells.layout.height ? opened_in(work->grid, work->old, first) : 0;
        count += (size_t)__builtin_popcount(opened[y]);
    }
    return count;
}

static wp_status join_tile(const repair *work, wp_cell corner)
{
    uint32_t opened[WP_TILE_SIDE];
    find_opened(work, corner, opened);
    for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
        for (uint32_t bits = opened[y]; bits != 0; bits &= bits - 1) {
            WP_TRY(join_cell(work->grid, work->old,
                             (wp_cell){corner.x + __builtin_ctz(bits), corner.y + y}));
        }
    }
    return WP_OK;
}

wp_status wp_grid_rebuild_components(wp_grid *grid, const wp_cancel *cancel)
{
    wp_components_destroy(&grid->components);
    WP_TRY(wp_grid_find_components(grid, cancel));
    grid->components.is_remade = true;
    return WP_OK;
}

static wp_status repair_components(repair *work, const wp_cancel *cancel)
{
    wp_grid *grid = work->grid;
    const wp_layout *layout = &grid->cells.layout;
    const wp_keyed *tiles = work->tiles.items;
    size_t count = tiles ? wp_sort_unique(work->tiles.items, work->tiles.count) : 0;
    size_t opened_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t opened[WP_TILE_SIDE];
        opened_count += find_opened(work, wp_tile_corner(layout, tiles[i].key), opened);
    }
    if (wp_components_need_compaction(&grid->components) ||
        opened_count > BRIEF_CELLS + wp_window_area(wp_whole_window(layout)) / CELLS_A_JOIN) {
        return wp_grid_rebuild_components(grid, cancel);
    }
    for (size_t i = 0; i < count; i++) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(join_tile(work, wp_tile_corner(layout, tiles[i].key)));
        if (grid->components.aliases && grid->components.aliases->count > TOO_MANY_ALIASES) {
            return wp_grid_rebuild_components(grid, cancel);
        }
    }
    return WP_OK;
}

static wp_status repair_all(repair *work, const bool *open, const wp_cancel *cancel)
{
    wp_grid *grid = work->grid;
    wp_bit_source source = {&grid->cells, open, grid->size, .cancel = cancel};
    wp_window whole = wp_whole_window(&grid->cells.layout);
    /* Around a large agent the windows of many tiles overlap, and one pass over all is quicker. */
    size_t cells_left = wp_window_area(whole);
    WP_EACH_UNSHARED_TILE (tile, &work->old->cells, &grid->cells) {
        wp_window window;
        if (find_changes(&work->old->cells, &grid->cells, tile, grid->size, &window) == 0) {
            continue;
        }
        if (wp_spend(&cells_left, wp_window_area(window)) != WP_OK) {
            WP_TRY(repair_bits(work, source, whole));
            break;
        }
        WP_TRY(repair_bits(work, source, window));
    }
    return repair_components(work, cancel);
}

wp_status wp_grid_repair_in_place(wp_grid *grid, const wp_grid *old, const bool *open,
                                  const wp_cancel *cancel)
{
    repair work = {grid, old};
    wp_status status = repair_all(&work, open, cancel);
    WP_ARRAY_FREE(&work.tiles);
    return status;
}

bool wp_grid_repair_is_brief(const wp_cells *before, const wp_cells *after, int32_t size)
{
    size_t places = after->tiles.count + (size_t)after->layout.width + (size_t)after->layout.height;
    size_t tile_count = 0;
    size_t cell_count = 0;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        wp_window window;
        cell_count += find_changes(before, after, tile, size, &window);
        if (++tile_count > BRIEF_TILES || cell_count > BRIEF_CELLS || size > WP_TILE_SIDE / 2 ||
            places > BRIEF_TABLE_PLACES) {
            return false;
        }
    }
    return true;
}

bool wp_grid_needs_compaction(const wp_space *space)
{
    return wp_components_need_compaction(
        &((const wp_grid *)wp_space_best_known(space))->components);
}

static bool is_cell_valid(const wp_grid *grid, wp_cell cell)
{
    bool is_open = wp_bit_rows_is_open(&grid->rows, cell);
    if (is_open != wp_bit_rows_is_open(&grid->columns, (wp_cell){cell.y, cell.x})) {
        return false;
    }
    if (!is_open) {
        return true;
    }
    uint32_t component = component_of(grid, cell);
    for (wp_moves moves = joining_moves(grid, cell); moves != 0; moves &= moves - 1) {
        if (component_of(grid, wp_cell_after(cell, __builtin_ctz(moves))) != component) {
            return false;
        }
    }
    return true;
}

bool wp_grid_repair_is_valid(const wp_grid *grid, const wp_grid *old)
{
    size_t cells_left = MOST_VALIDATED_CELLS;
    WP_EACH_UNSHARED_TILE (tile, &old->cells, &grid->cells) {
        wp_window window;
        if (find_changes(&old->cells, &grid->cells, tile, grid->size, &window) == 0) {
            continue;
        }
        WP_EACH_CELL (cell, window) {
            if (cells_left-- == 0) {
                return true;
            }
            if (!is_cell_valid(grid, cell)) {
                return false;
            }
        }
    }
    return true;
}
