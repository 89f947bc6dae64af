/* A mesh map as shapes: its bounds or boundary, its obstacles and its regions. */
#include <stdlib.h>

#include "formats/native.h"
#include "formats/shapes.h"

static bool read_bounds(wp_import *import, wp_description *world)
{
    const char *expected = "[least x, least y, greatest x, greatest y]";
    json_t *list = import->options->bounds.json;
    double n[4] = {0};
    if (!wp_read_coordinates(import, list, 4, expected, n)) {
        return false;
    }
    if (n[0] >= n[2] || n[1] >= n[3]) {
        return wp_import_fail_expected(import, expected, list);
    }
    /* Not a rect: its far sides would be sums, which round. */
    wp_point *corners = wp_arena_allocate(&world->arena, 4, sizeof *corners);
    wp_ring *ring = wp_arena_allocate(&world->arena, 1, sizeof *ring);
    if (!corners || !ring) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    for (size_t i = 0; i < 4; i++) {
        corners[i] = (wp_point){n[i == 1 || i == 2 ? 2 : 0], n[i < 2 ? 1 : 3]};
    }
    *ring = (wp_ring){corners, 4};
    world->boundary = (wp_shape){.kind = WP_SHAPE_POLYGON, .rings = ring, .ring_count = 1};
    world->is_box = true;
    return true;
}

static bool read_extent(wp_import *import, wp_description *world)
{
    const wp_arguments *body = import->options;
    if (body->bounds.json && body->boundary.json) {
        return wp_fail_field(import->problem, "boundary", WP_INVALID_MAP,
                             "expected either \"bounds\" or \"boundary\", found both");
    }
    if (body->bounds.json
            ? !read_bounds(import, world)
            : !wp_read_shape(import, body->boundary.json, false, &world->arena, &world->boundary)) {
        return wp_fail_within(import->problem, body->bounds.json ? "bounds" : "boundary");
    }
    return true;
}

static bool read_shapes(wp_import *import, json_t *list, bool are_regions, size_t *vertex_count)
{
    wp_description *world = &import->description;
    wp_shapes *shapes = are_regions ? &world->regions : &world->obstacles;
    for (size_t i = 0; i < json_array_size(list); i++) {
        wp_shape shape;
        if (!wp_read_shape(import, json_array_get(list, i), are_regions, &world->arena, &shape) ||
            !wp_import_check_vertex_count(import, *vertex_count += wp_shape_vertex_count(&shape))) {
            return wp_fail_within(import->problem, are_regions ? "regions[%zu]" : "obstacles[%zu]",
                                  i);
        }
        if (!WP_PUSH(shapes, shape)) {
            return wp_check(import->problem, WP_NO_MEMORY);
        }
    }
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_ids(wp_import *import, const wp_description *world)
{
    size_t total = world->obstacles.count + world->regions.count;
    const char **ids = wp_arena_allocate(import->arena, total, sizeof *ids);
    if (!ids) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        ids[count] = i < world->obstacles.count
                         ? world->obstacles.items[i].id
                         : world->regions.items[i - world->obstacles.count].id;
        count += ids[count] != NULL;
    }
    qsort((void *)ids, count, sizeof *ids, compare_ids);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(ids[i - 1], ids[i]) == 0) {
            return wp_fail(import->problem, WP_INVALID_MAP, "two shapes have the id \"%s\"",
                           ids[i]);
        }
    }
    return true;
}

bool wp_read_native_world(wp_import *import)
{
    wp_description *world = &import->description;
    import->description.kind = WP_MAP_MESH;
    if (!wp_import_terrains(import, "", "") || !read_extent(import, world)) {
        return false;
    }
    size_t vertex_count = wp_shape_vertex_count(&world->boundary);
    return wp_import_check_vertex_count(import, vertex_count) &&
           read_shapes(import, import->options->obstacles.json, false, &vertex_count) &&
           read_shapes(import, import->options->regions.json, true, &vertex_count) &&
           check_ids(import, world);
}
