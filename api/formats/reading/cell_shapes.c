#include "formats/reading/cell_shapes.h"

#include "base/assert.h"
#include "formats/native/placement.h"
#include "geometry/polygon/gaps.h"

#define ROUNDING 1e-3 /* of a pixel */

bool wp_add_shape(wp_import *import, wp_shapes *shapes, wp_shape shape, size_t *vertex_count)
{
    return wp_import_check_vertex_count(import, *vertex_count += wp_shape_vertex_count(&shape)) &&
           wp_check_memory(import->problem, WP_PUSH(shapes, shape));
}

static size_t run_length(const wp_terrain *cells, size_t most, wp_terrain terrain)
{
    size_t length = 0;
    while (length < most && cells[length] == terrain) {
        length++;
    }
    return length;
}

/* Takes the run of equal cells that starts at `first`, and extends it down through each row that
 * has the same run. Clears those cells, and returns their rectangle. */
static wp_shape take_rectangle(const wp_description *grid, wp_terrain *cells, wp_cell first)
{
    wp_terrain *row = cells + (size_t)first.y * (size_t)grid->width + first.x;
    wp_terrain terrain = *row;
    size_t width = run_length(row, (size_t)(grid->width - first.x), terrain);
    int32_t height = 0;
    for (; first.y + height < grid->height && run_length(row, width, terrain) == width; height++) {
        memset(row, WP_TERRAIN_OPEN, width * sizeof *row);
        row += grid->width;
    }
    wp_point origin = grid->frame.origin;
    wp_point size = grid->frame.cell_size;
    return (wp_shape){WP_SHAPE_RECT,
                      {origin.x + first.x * size.x, origin.y + first.y * size.y,
                       (double)width * size.x, height * size.y}};
}

static void find_corners(const wp_frame *frame, const wp_cell_outline *outline, wp_cell cell,
                         wp_point *corners)
{
    wp_point centre = wp_cell_centre(frame, cell);
    for (size_t i = 0; i < outline->count; i++) {
        corners[i] = (wp_point){centre.x + outline->corners[i].x, centre.y + outline->corners[i].y};
    }
}

bool wp_outline_cells(wp_import *import, wp_terrain *cells, const wp_cell_outline *outline,
                      wp_shapes *shapes, size_t *vertex_count)
{
    const wp_description *grid = &import->description;
    size_t width = (size_t)grid->width;
    for (size_t i = 0; i < width * (size_t)grid->height; i++) {
        wp_terrain terrain = cells[i];
        if (terrain == WP_TERRAIN_OPEN) {
            continue;
        }
        wp_cell cell = {(int32_t)(i % width), (int32_t)(i / width)};
        wp_point corners[WP_COUNT(outline->corners)];
        wp_shape shape = {0};
        find_corners(&grid->frame, outline, cell, corners);
        if (outline->count == 0) {
            shape = take_rectangle(grid, cells, cell);
        } else if (!wp_make_polygon(import, corners, outline->count, &shape)) {
            return false;
        }
        shape.terrain = terrain;
        cells[i] = WP_TERRAIN_OPEN;
        if (!wp_add_shape(import, shapes, shape, vertex_count)) {
            return false;
        }
    }
    return true;
}

/* Every second row or column is shifted, so the first two and the last two are enough to bound the
 * grid. */
static wp_box box_around(const wp_description *grid, const wp_cell_outline *outline)
{
    wp_point size = grid->frame.cell_size;
    wp_cell_outline square = {{{-size.x / 2, -size.y / 2}, {size.x / 2, size.y / 2}}, 2};
    outline = outline->count > 0 ? outline : &square;
    const double right = grid->width - 1;
    const double bottom = grid->height - 1;
    const double places[][2] = {
        {0, 0}, {0, 1}, {1, 0}, {right, bottom}, {right, bottom - 1}, {right - 1, bottom}};
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = 0; i < WP_COUNT(places); i++) {
        wp_cell cell = {(int32_t)wp_clamp(places[i][0], 0, right),
                        (int32_t)wp_clamp(places[i][1], 0, bottom)};
        wp_point corners[WP_COUNT(outline->corners)];
        find_corners(&grid->frame, outline, cell, corners);
        box = wp_box_union(box, wp_box_of(corners, outline->count));
    }
    return box;
}

static bool reaches_into(const wp_box *box, const wp_point *corners, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        wp_point middle = wp_between(corners[i], corners[(i + 1) % count], 0.5);
        if (wp_min(middle.x - box->low.x, box->high.x - middle.x) > ROUNDING &&
            wp_min(middle.y - box->low.y, box->high.y - middle.y) > ROUNDING) {
            return true;
        }
    }
    return false;
}

/* Hexes and diamonds leave notches in their box, through which a path could pass the end of a wall.
 * The cells just beyond the map fill those. */
static bool fill_notches(wp_import *import, const wp_cell_outline *outline, wp_box box,
                         size_t *vertex_count)
{
    wp_description *map = &import->description;
    for (wp_cell cell = {-1, -1}; cell.y <= map->height; cell.y++) {
        int32_t step = cell.y < 0 || cell.y == map->height ? 1 : map->width + 1;
        for (cell.x = -1; cell.x <= map->width; cell.x += step) {
            wp_point corners[WP_COUNT(outline->corners)];
            wp_shape notch;
            find_corners(&map->frame, outline, cell, corners);
            if (!reaches_into(&box, corners, outline->count)) {
                continue;
            }
            if (!wp_make_polygon(import, corners, outline->count, &notch) ||
                !wp_add_shape(import, &map->obstacles, notch, vertex_count)) {
                return false;
            }
            import->notch_count++;
        }
    }
    return true;
}

static bool move_walls_to_obstacles(wp_import *import)
{
    wp_shapes *regions = &import->description.regions;
    size_t kept = 0;
    for (size_t i = 0; i < regions->count; i++) {
        if (regions->items[i].terrain != WP_TERRAIN_WALL) {
            regions->items[kept++] = regions->items[i];
        } else if (!WP_PUSH(&import->description.obstacles, regions->items[i])) {
            return wp_check(import->problem, WP_NO_MEMORY);
        }
    }
    regions->count = kept;
    return true;
}

bool wp_turn_cells_into_mesh(wp_import *import, const wp_cell_outline *outline,
                             size_t *vertex_count)
{
    wp_description *map = &import->description;
    wp_box box = box_around(map, outline);
    if (!wp_outline_cells(import, map->cells, outline, &map->regions, vertex_count) ||
        !move_walls_to_obstacles(import) || !fill_notches(import, outline, box, vertex_count) ||
        !wp_import_set_bounds(import, box)) {
        return false;
    }
    wp_free(map->cells);
    map->cells = NULL;
    map->width = map->height = 0;
    map->frame = (wp_frame){0};
    map->kind = WP_MAP_MESH;
    return true;
}

bool wp_block_all_but(wp_import *import, const wp_shapes *walkable)
{
    wp_description *map = &import->description;
    uint8_t *flaws = wp_arena_allocate(&import->scratch, walkable->count, 1);
    wp_build build = wp_build_within(import->limits, import->cancel);
    return wp_check(import->problem, flaws
                                         ? wp_find_gaps(walkable, wp_shape_box(&map->boundary),
                                                        &build, &map->arena, &map->obstacles, flaws)
                                         : WP_NO_MEMORY);
}

static wp_point rescale(const wp_frame *from, const wp_frame *to, wp_point point)
{
    return (wp_point){
        to->origin.x + (point.x - from->origin.x) / from->cell_size.x * to->cell_size.x,
        to->origin.y + (point.y - from->origin.y) / from->cell_size.y * to->cell_size.y};
}

bool wp_place_with_obstacles(wp_import *import)
{
    wp_description *grid = &import->description;
    wp_frame from = grid->frame;
    const wp_frame *to = &grid->frame;
    if (!wp_read_placement(import)) {
        return false;
    }
    for (size_t i = 0; i < grid->obstacles.count; i++) {
        wp_shape *shape = &grid->obstacles.items[i];
        shape->is_in_world = true;
        if (wp_frames_equal(&from, to)) {
            continue;
        }
        WP_ASSERT(shape->kind == WP_SHAPE_RECT || shape->ring_count == 1);
        double *n = shape->numbers;
        wp_point low = rescale(&from, to, (wp_point){n[0], n[1]});
        wp_point high = rescale(&from, to, (wp_point){n[0] + n[2], n[1] + n[3]});
        memcpy(n, (double[]){low.x, low.y, high.x - low.x, high.y - low.y}, sizeof shape->numbers);
        for (size_t j = 0; shape->ring_count > 0 && j < shape->rings->count; j++) {
            wp_point *point = (wp_point *)&shape->rings->points[j];
            *point = rescale(&from, to, *point);
        }
    }
    return true;
}
