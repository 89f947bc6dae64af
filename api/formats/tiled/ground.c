#include "formats/tiled/ground.h"

#include "base/assert.h"
#include "formats/reading/grid_reader.h"
#include "formats/tiled/shapes.h"
#include "grid/edit/thin.h"
#include "grid/windows.h"
#include "json/number.h"

enum {
    MOST_OVERDRAW = 4, /* shapes may cover the largest grid this many times */
    SPARE_CELLS = 1 << 20,
    CELLS_PER_CORNER = 4
};

/* The flags of a cell. */
enum {
    HAS_TILE = 1,
    IS_WALKABLE = 2,
    IS_WALL = 4
};

typedef struct ground {
    const wp_tiled *map;
    const wp_tiled_rules *rules;
    wp_import *import;
    wp_description *grid;
    wp_point offset;  /* of the layers that the grid is in line with */
    wp_frame whole;   /* aligned with those layers, from the map's cell (0, 0) */
    wp_window window; /* of the grid, in that frame */
    bool has_tiles;
    uint8_t *flags; /* by cell */
    wp_tiled_shapes shapes;
    wp_spans spans;
    size_t budget;
    double costs[WP_MAX_TERRAINS]; /* that tiles have given each terrain; 0 where none has */
} ground;

/* An offset that all tile layers share moves the whole grid. Other offsets move a layer's tiles
 * within the grid. */
static void find_offset(ground *work)
{
    bool is_shared = true;
    for (size_t i = 0; i < work->map->layers.count; i++) {
        wp_tiled_cursor cursor = {work->map, &work->map->layers.items[i]};
        if (wp_tiled_next_tile(&cursor)) {
            is_shared &= !work->has_tiles || wp_points_equal(work->offset, cursor.layer->offset);
            work->offset = is_shared ? cursor.layer->offset : (wp_point){0, 0};
            work->has_tiles = true;
        }
    }
    work->whole = wp_tiled_frame(work->map, (wp_cell){0, 0}, work->offset);
}

static wp_frame frame_of(const ground *work, const wp_tiled_layer *layer)
{
    return wp_tiled_frame(work->map, (wp_cell){0, 0}, layer->offset);
}

/* The cell of the whole frame that holds the centre of a layer's cell. */
static wp_cell cell_under(const ground *work, const wp_frame *layer_frame, wp_cell cell)
{
    return wp_points_equal(layer_frame->origin, work->whole.origin)
               ? cell
               : wp_frame_cell(&work->whole, wp_cell_centre(layer_frame, cell));
}

static wp_box with_cell(wp_box box, wp_cell cell)
{
    return wp_box_union(box, (wp_box){{cell.x, cell.y}, {cell.x + 1, cell.y + 1}});
}

static wp_box with_shapes(const ground *work, wp_box box, const wp_shapes *shapes)
{
    for (size_t i = 0; i < shapes->count; i++) {
        wp_box bounds = wp_shape_box(&shapes->items[i]);
        box = with_cell(box, wp_frame_cell(&work->whole, bounds.low));
        box =
            with_cell(box, wp_frame_cell(&work->whole, wp_between(bounds.high, bounds.low, 1e-9)));
    }
    return box;
}

/* An infinite map reaches as far as its tiles and its walkable shapes; with no tiles, its
 * obstacles too. */
static wp_window find_extent(const ground *work)
{
    const wp_tiled *map = work->map;
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = 0; map->is_infinite && i < map->layers.count; i++) {
        wp_frame layer_frame = frame_of(work, &map->layers.items[i]);
        for (wp_tiled_cursor cursor = {map, &map->layers.items[i]}; wp_tiled_next_tile(&cursor);) {
            box = with_cell(box, cell_under(work, &layer_frame, cursor.cell));
        }
    }
    if (map->is_infinite) {
        box = with_shapes(work, box, &work->shapes.walkable);
        box = work->has_tiles ? box : with_shapes(work, box, &work->grid->obstacles);
    }
    return wp_box_is_empty(&box) ? (wp_window){.end = map->size}
                                 : (wp_window){{(int32_t)box.low.x, (int32_t)box.low.y},
                                               {(int32_t)box.high.x, (int32_t)box.high.y}};
}

static size_t cell_count_of(const ground *work)
{
    return (size_t)work->grid->width * (size_t)work->grid->height;
}

static bool lay_out(ground *work)
{
    wp_window window = work->window = find_extent(work);
    if (!wp_import_begin_grid(work->import, (size_t)(window.end.x - window.first.x),
                              (size_t)(window.end.y - window.first.y), "", "")) {
        return false;
    }
    memset(work->grid->cells, WP_TERRAIN_OPEN, cell_count_of(work) * sizeof(wp_terrain));
    work->grid->frame = wp_tiled_frame(work->map, window.first, work->offset);
    work->flags = wp_allocate_zeroed(cell_count_of(work), 1);
    return wp_check_memory(work->import->problem, work->flags);
}

/* Finds a tile's terrain. It is named after the tile's class, unless that name already has another
 * cost, in which case it is named after the cost. */
static bool find_terrain(ground *work, wp_tiled_tile *tile)
{
    double cost = tile->traits.cost;
    const char *name = tile->class_name;
    tile->has_terrain = true;
    wp_terrain existing = 0;
    char numbered[sizeof "cost_" + WP_NUMBER_BYTES] = "cost_";
    if (name[0] == '\0' || strlen(name) > WP_MAX_NAME_BYTES ||
        (wp_terrains_find(&work->grid->terrains, name, &existing) &&
         (existing <= WP_TERRAIN_WALL ||
          (work->costs[existing] != 0 && work->costs[existing] != cost)))) {
        *wp_print_number(numbered + strlen(numbered), cost) = '\0';
        name = cost == 1 ? "." : numbered;
    }
    bool ok = wp_import_terrain(work->import, name, cost, &tile->terrain);
    work->costs[tile->terrain] = cost;
    return ok;
}

/* Adds `flag` to the cells that a walkable shape covers, or that any other shape blocks. Leaves
 * those cells in `spans`. */
static wp_status cover(ground *work, const wp_shape *shape, uint8_t flag)
{
    wp_window all = {.end = {work->grid->width, work->grid->height}};
    if (flag == IS_WALKABLE) {
        WP_TRY(wp_cover(&work->spans, shape, &work->grid->frame, all, &work->budget));
    } else {
        WP_TRY(wp_cover_solid(&work->spans, shape, &work->grid->frame, all, &work->budget));
    }
    WP_TRY(wp_spend(&work->budget, wp_spans_cell_count(&work->spans)));
    for (size_t i = 0; flag != 0 && i < work->spans.count; i++) {
        wp_span span = work->spans.items[i];
        for (int32_t x = span.first; x < span.end; x++) {
            work->flags[(size_t)span.y * (size_t)all.end.x + (size_t)x] |= flag;
        }
    }
    return WP_OK;
}

/* On a grid, a tile with shapes blocks its cell. One that is larger than a cell blocks those that
 * its shapes cover instead, if there are any. */
static wp_status cover_tile_shapes(ground *work, const wp_tiled_cursor *cursor, uint8_t *flag)
{
    wp_point size = wp_tiled_picture_size(work->map, cursor->picture);
    wp_point cell = work->map->tile_size;
    bool is_large = !cursor->picture.tileset->fills_cell && (size.x > cell.x || size.y > cell.y);
    wp_tiled_pen *pen = &work->shapes.pen;
    size_t span_count = 0;
    for (size_t i = 0; is_large && i < cursor->picture.tile->shape_count; i++) {
        wp_affine placed = wp_tiled_place_tile(cursor);
        wp_ring ring;
        WP_TRY(wp_tiled_draw_tile_shape(pen, cursor->picture, i, &placed));
        WP_TRY(wp_spend(&work->budget, CELLS_PER_CORNER * (pen->ring.count + 1)));
        wp_shape shape = wp_tiled_pen_shape(pen, &ring);
        WP_TRY(cover(work, &shape, IS_WALL));
        span_count += work->spans.count;
        pen->ring.count = 0;
    }
    *flag |= span_count == 0 ? IS_WALL : 0;
    return WP_OK;
}

static bool is_cell(const ground *work, const wp_shape *shape, wp_cell cell)
{
    wp_point size = work->whole.cell_size;
    wp_point centre = wp_cell_centre(&work->whole, cell);
    const double *n = shape->numbers;
    return shape->kind == WP_SHAPE_RECT && work->whole.topology == WP_SQUARES && n[2] == size.x &&
           n[3] == size.y && n[0] + size.x / 2 == centre.x && n[1] + size.y / 2 == centre.y;
}

/* On a mesh, a shape that is just its cell is left to be merged with those beside it. */
static bool add_tile_shapes(ground *work, const wp_tiled_cursor *cursor, wp_cell cell,
                            uint8_t *flag)
{
    wp_tiled_pen *pen = &work->shapes.pen;
    wp_tiled_tile *tile = cursor->picture.tile;
    if (tile->filled_layer == cursor->layer && tile->filling_gid == cursor->picture.gid) {
        *flag |= IS_WALL;
        return true;
    }
    wp_affine placed = wp_tiled_place_tile(cursor);
    for (size_t i = 0; i < tile->shape_count && !(*flag & IS_WALL); i++) {
        if (!wp_check(work->import->problem,
                      wp_tiled_draw_tile_shape(pen, cursor->picture, i, &placed))) {
            return false;
        }
        wp_ring ring;
        wp_shape shape = wp_tiled_pen_shape(pen, &ring);
        if (is_cell(work, &shape, cell)) {
            *flag |= IS_WALL;
            tile->filled_layer = cursor->layer;
            tile->filling_gid = cursor->picture.gid;
            pen->ring.count = 0;
        } else if (!wp_tiled_keep_ring(work->import, &work->shapes, &work->grid->obstacles, NULL)) {
            return false;
        }
    }
    return true;
}

static bool lay_tile(ground *work, const wp_tiled_cursor *cursor, wp_cell cell)
{
    wp_cell first = work->window.first;
    WP_ASSERT(wp_window_holds(work->window, cell));
    size_t index =
        (size_t)(cell.y - first.y) * (size_t)work->grid->width + (size_t)(cell.x - first.x);
    uint8_t *flag = &work->flags[index];
    wp_tiled_tile *tile = cursor->picture.tile;
    *flag |= HAS_TILE | (cursor->layer->role == WP_LAYER_WALKABLE ? IS_WALKABLE : 0) |
             (wp_tiled_fills_cell(cursor) ? IS_WALL : 0);
    if (!tile || wp_tiled_fills_cell(cursor)) {
        return true;
    }
    if (tile->traits.has_cost && !tile->has_terrain && !find_terrain(work, tile)) {
        return false;
    }
    work->grid->cells[index] = tile->traits.has_cost ? tile->terrain : work->grid->cells[index];
    if (!work->rules->uses_tile_shapes || tile->shape_count == 0) {
        return true;
    }
    return work->rules->kind == WP_MAP_MESH
               ? add_tile_shapes(work, cursor, cell, flag)
               : wp_check(work->import->problem, cover_tile_shapes(work, cursor, flag));
}

static bool lay_tiles(ground *work)
{
    wp_name_list misaligned = {0};
    for (size_t i = 0; i < work->map->layers.count; i++) {
        const wp_tiled_layer *layer = &work->map->layers.items[i];
        wp_frame layer_frame = frame_of(work, layer);
        bool counts = false;
        for (wp_tiled_cursor cursor = {work->map, layer}; wp_tiled_next_tile(&cursor);) {
            wp_cell cell = cell_under(work, &layer_frame, cursor.cell);
            counts |= wp_tiled_fills_cell(&cursor) || layer->role == WP_LAYER_WALKABLE;
            if (wp_window_holds(work->window, cell) && !lay_tile(work, &cursor, cell)) {
                return false;
            }
        }
        wp_cell first = {0, 0};
        if (counts && wp_distance(wp_cell_centre(&layer_frame, first),
                                  wp_cell_centre(&work->whole,
                                                 cell_under(work, &layer_frame, first))) > 1e-6) {
            wp_name_list_add(&misaligned, layer->name.path);
        }
    }
    if (misaligned.count > 0) {
        wp_import_warn(work->import,
                       "offset by part of a cell, so their tiles went to the nearest cells: %s",
                       misaligned.text);
    }
    return true;
}

/* A cell becomes a wall if it has IS_WALL, or lacks any of the flags in `needs`. */
static void raise_walls(const ground *work, uint8_t needs)
{
    size_t empty_count = 0;
    for (size_t i = 0; i < cell_count_of(work); i++) {
        bool is_wall = (work->flags[i] & IS_WALL) || (work->flags[i] & needs) != needs;
        work->grid->cells[i] = is_wall ? WP_TERRAIN_WALL : work->grid->cells[i];
        empty_count += work->flags[i] == 0;
    }
    if (empty_count > 0 && work->has_tiles && !work->rules->has_walkable_layers &&
        !work->import->options->empty.json) {
        wp_import_warn(work->import,
                       "cells with no tile, taken as open: %zu. Say empty=open or empty=blocked",
                       empty_count);
    }
}

static bool finish_grid(ground *work, uint8_t needs)
{
    const wp_shapes *walkable = &work->shapes.walkable;
    const wp_shapes *obstacles = &work->grid->obstacles;
    wp_status status = WP_OK;
    size_t empty_shape_count = 0;
    for (size_t i = 0; status == WP_OK && i < walkable->count; i++) {
        status = cover(work, &walkable->items[i], IS_WALKABLE);
    }
    for (size_t i = 0; status == WP_OK && i < obstacles->count; i++) {
        status = cover(work, &obstacles->items[i], 0);
        empty_shape_count += work->spans.count == 0;
    }
    if (empty_shape_count > 0) {
        wp_import_warn(work->import,
                       "objects that are off the map or have no size, and so block nothing: %zu",
                       empty_shape_count);
    }
    raise_walls(work, needs | (work->rules->has_walkable_layers ? IS_WALKABLE : 0));
    return wp_check(work->import->problem, status) && wp_place_with_obstacles(work->import);
}

static bool outline_walkable_cells(ground *work, const wp_cell_outline *outline)
{
    wp_terrain *cells = wp_allocate(cell_count_of(work), sizeof *cells);
    for (size_t i = 0; cells && i < cell_count_of(work); i++) {
        cells[i] = work->flags[i] & IS_WALKABLE;
    }
    bool ok = cells ? wp_outline_cells(work->import, cells, outline, &work->shapes.walkable,
                                       &work->shapes.vertex_count)
                    : wp_check(work->import->problem, WP_NO_MEMORY);
    wp_free(cells);
    return ok;
}

static bool finish_mesh(ground *work, uint8_t needs)
{
    wp_cell_outline outline = wp_tiled_cell_outline(work->map);
    bool has_walkable = work->rules->has_walkable_layers;
    raise_walls(work, needs);
    return (!has_walkable || outline_walkable_cells(work, &outline)) &&
           wp_turn_cells_into_mesh(work->import, &outline, &work->shapes.vertex_count) &&
           (!has_walkable || wp_block_all_but(work->import, &work->shapes.walkable));
}

/* On a grid, a line must be too wide for any step to cross it. */
static double line_width_of(const ground *work)
{
    const wp_frame *frame = &work->whole;
    if (work->rules->kind == WP_MAP_MESH) {
        return 1;
    }
    if (wp_has_diamonds(frame->topology)) {
        return wp_hex_step_length(frame);
    }
    wp_point first = wp_cell_centre(frame, (wp_cell){0, 0});
    return wp_max(wp_distance(first, wp_cell_centre(frame, (wp_cell){1, 0})),
                  wp_distance(first, wp_cell_centre(frame, (wp_cell){0, 1})));
}

bool wp_tiled_describe(const wp_tiled *map, const wp_tiled_rules *rules)
{
    wp_import *import = map->import;
    ground work = {map, rules, import, &import->description,
                   .budget = MOST_OVERDRAW * import->limits->max_grid_cells + SPARE_CELLS};
    find_offset(&work);
    work.shapes.pen.line_width = line_width_of(&work);
    bool ok = wp_tiled_add_objects(map, rules, &work.shapes) && lay_out(&work) && lay_tiles(&work);
    uint8_t needs = rules->blocks_empty_cells ? HAS_TILE : 0;
    if (ok) {
        ok = rules->kind == WP_MAP_MESH ? finish_mesh(&work, needs) : finish_grid(&work, needs);
    }
    wp_tiled_shapes_free(&work.shapes);
    WP_ARRAY_FREE(&work.spans);
    wp_free(work.flags);
    return ok;
}
