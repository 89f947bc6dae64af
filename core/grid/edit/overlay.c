/* An overlay is made for a single query, so it must take no longer than a quick search. Tables
 * and lines are copied into one arena when they are first changed. The rest belong to the old
 * grid, and stay alive for as long as the new grid holds the old tables. */
#include "grid/edit/overlay.h"

#include "base/containers/arena.h"
#include "grid/edit/thin.h"
#include "grid/edit/zones.h"

/* A reference-counted object. */
typedef struct overlay_memory {
    const void *under; /* the old grid's overlay, or NULL */
    wp_arena memory;
} overlay_memory;

typedef struct overlaying {
    wp_grid *grid;
    const wp_grid *old;
    wp_arena *memory;
    wp_window body; /* the cells under the agent, which stay open */
    wp_spans spans;
    size_t budget;
} overlaying;

static void destroy_overlay(void *object)
{
    overlay_memory *storage = object;
    wp_ref_release(storage->under);
    wp_arena_free(&storage->memory);
}

/* Returns a copy in the arena, zeroed if `original` is NULL, or NULL when memory runs out. */
static void *copy_of(const overlaying *work, const void *original, size_t bytes)
{
    void *copy = wp_arena_allocate(work->memory, 1, bytes);
    if (!copy) {
        return NULL;
    }
    return original ? memcpy(copy, original, bytes) : memset(copy, 0, bytes);
}

/* Returns the words of one row or column for writing, or NULL when memory runs out. */
static uint32_t *writable_line(overlaying *work, wp_bit_rows *lines, const wp_bit_rows *old,
                               int32_t line)
{
    if (lines->at == old->at) {
        lines->at = copy_of(work, old->at, old->count * sizeof *old->at);
    }
    if (lines->at && lines->at[line + 1] == old->at[line + 1]) {
        lines->at[line + 1] = copy_of(work, old->at[line + 1], old->block_bytes);
    }
    return lines->at && lines->at[line + 1] ? (uint32_t *)lines->at[line + 1] + WP_MARGIN_WORDS
                                            : NULL;
}

/* Blocks a window of rows or, if it is turned, of columns. */
static wp_status block_lines(overlaying *work, wp_bit_rows *lines, const wp_bit_rows *old,
                             wp_window window)
{
    size_t word_count = (size_t)(window.end.x - window.first.x) / WP_TILE_SIDE + 1;
    WP_TRY(wp_spend(&work->budget, word_count * (size_t)(window.end.y - window.first.y)));
    for (int32_t line = window.first.y; line < window.end.y; line++) {
        uint32_t *words = writable_line(work, lines, old, line);
        WP_TRY_ALLOC(words);
        for (int32_t left = wp_corner_of(window.first).x; left < window.end.x;
             left += WP_TILE_SIDE) {
            words[left / WP_TILE_SIDE] &= ~wp_window_word(window, left);
        }
    }
    return WP_OK;
}

static wp_status block(overlaying *work, wp_window cells)
{
    if (wp_window_area(cells) == 0) {
        return WP_OK;
    }
    wp_grid *grid = work->grid;
    wp_window points = wp_window_reach(cells, grid->size);
    WP_TRY(block_lines(work, &grid->rows, &work->old->rows, points));
    return block_lines(work, &grid->columns, &work->old->columns, wp_window_turned(points));
}

static wp_status avoid(overlaying *work, const wp_shape *shape, wp_window cells)
{
    (void)shape;
    wp_window spared = wp_window_overlap(cells, work->body);
    if (wp_window_area(spared) == 0) {
        return block(work, cells);
    }
    WP_TRY(block(work, (wp_window){cells.first, {cells.end.x, spared.first.y}}));
    WP_TRY(block(work, (wp_window){cells.first, {spared.first.x, cells.end.y}}));
    WP_TRY(block(work, (wp_window){{spared.end.x, cells.first.y}, cells.end}));
    return block(work, (wp_window){{cells.first.x, spared.end.y}, cells.end});
}

/* NULL when memory runs out. */
static wp_zone_tile *writable_zone_tile(overlaying *work, wp_cell corner)
{
    wp_grid *grid = work->grid;
    if (grid->zones == work->old->zones) {
        grid->zones = copy_of(work, grid->zones, grid->cells.tiles.count * sizeof *grid->zones);
    }
    if (!grid->zones) {
        return NULL;
    }
    uint32_t index = wp_cell_index(&grid->cells.layout, corner);
    const void **place = &grid->zones[index / WP_TILE_CELLS];
    if (*place == wp_grid_zone_tile(work->old, index)) {
        *place = copy_of(work, *place, sizeof(wp_zone_tile));
    }
    return (wp_zone_tile *)*place;
}

static wp_status add_zone(overlaying *work, const wp_shape *zone, wp_window cells)
{
    wp_window points = wp_window_reach(cells, work->grid->size);
    WP_TRY(wp_spend(&work->budget, wp_window_area(points)));
    WP_EACH_CORNER (corner, points) {
        wp_zone_tile *tile = writable_zone_tile(work, corner);
        WP_TRY_ALLOC(tile);
        wp_window part = wp_window_overlap(points, wp_window_at(corner, WP_TILE_SIDE));
        for (int32_t y = part.first.y; zone->stops && y < part.end.y; y++) {
            tile->stops[y - corner.y] |= wp_window_word(part, corner.x);
        }
        part = wp_window_overlap(part, cells);
        for (int32_t y = part.first.y - corner.y; zone->cost > 0 && y < part.end.y - corner.y;
             y++) {
            for (int32_t x = part.first.x; x < part.end.x; x++) {
                tile->extra_costs[y * WP_TILE_SIDE + x - corner.x] += zone->cost;
            }
        }
    }
    return WP_OK;
}

/* Applies a shape to some of the cells that it covers. */
typedef wp_status effect(overlaying *work, const wp_shape *shape, wp_window cells);

static wp_status lay_shape(overlaying *work, const wp_shape *shape, effect *apply)
{
    const wp_grid *grid = work->grid;
    if (shape->kind == WP_SHAPE_POINT) {
        wp_cell cell;
        return wp_grid_find_cell(grid, wp_shape_anchor(shape), &cell)
                   ? apply(work, shape, wp_window_at(cell, 1))
                   : WP_OK;
    }
    bool bars_way = apply == avoid || shape->stops;
    WP_TRY((bars_way ? wp_cover_solid : wp_cover)(
        &work->spans, shape, &grid->frame, wp_whole_window(&grid->cells.layout), &work->budget));
    for (size_t next = 0; next < work->spans.count;) {
        WP_TRY(apply(work, shape, wp_take_window(&work->spans, &next)));
    }
    return WP_OK;
}

static wp_status lay_shapes(overlaying *work, const wp_query_overlay *overlay)
{
    for (size_t i = 0; i < overlay->avoid_count; i++) {
        WP_TRY(lay_shape(work, &overlay->avoid[i], avoid));
    }
    for (size_t i = 0; i < overlay->zone_count; i++) {
        WP_TRY(lay_shape(work, &overlay->zones[i], add_zone));
    }
    return WP_OK;
}

/* NULL when memory runs out. */
static overlay_memory *add_overlay(wp_grid *grid)
{
    overlay_memory *storage = wp_ref_create(sizeof *storage, destroy_overlay);
    if (storage) {
        storage->under = grid->overlay;
        grid->overlay = storage;
    }
    return storage;
}

wp_status wp_grid_open_cells(wp_grid *grid, const wp_grid *old, const wp_cell_list *cells)
{
    overlay_memory *storage = add_overlay(grid);
    WP_TRY_ALLOC(storage);
    overlaying work = {grid, old, &storage->memory};
    for (size_t i = 0; i < cells->count; i++) {
        wp_cell cell = cells->items[i];
        uint32_t *row = writable_line(&work, &grid->rows, &old->rows, cell.y);
        uint32_t *column = writable_line(&work, &grid->columns, &old->columns, cell.x);
        WP_TRY_ALLOC(row && column);
        row[cell.x / WP_TILE_SIDE] |= 1U << cell.x % WP_TILE_SIDE;
        column[cell.y / WP_TILE_SIDE] |= 1U << cell.y % WP_TILE_SIDE;
    }
    wp_ref_add_bytes(storage, storage->memory.total_bytes);
    return WP_OK;
}

wp_status wp_grid_overlay(wp_grid *grid, const wp_grid *old, const wp_query_overlay *overlay)
{
    overlay_memory *storage = add_overlay(grid);
    WP_TRY_ALLOC(storage);
    overlaying work = {grid, old, &storage->memory, .budget = overlay->budget};
    wp_cell from;
    if (overlay->from && wp_grid_find_cell(grid, *overlay->from, &from)) {
        work.body = wp_window_at(from, grid->size);
    }
    wp_status status = lay_shapes(&work, overlay);
    WP_ARRAY_FREE(&work.spans);
    wp_ref_add_bytes(storage, storage->memory.total_bytes);
    grid->components.has_stale_components |= overlay->avoid_count > 0;
    return status;
}
