#include "formats/native/features.h"

#include "json/shapes.h"
#include <stdlib.h>

static unsigned forms_on(const wp_import *import)
{
    bool is_in_world = import->options->movement.units.choice == WP_UNITS_WORLD;
    return import->description.kind == WP_MAP_GRID
               ? wp_shape_forms_on_grid(is_in_world)
               : wp_shape_forms_on_level(import->description.up);
}

static bool read_links(wp_import *import, json_t *list, size_t *vertex_count)
{
    wp_description *map = &import->description;
    wp_layout layout = {map->width, map->height};
    for (size_t i = 0; i < json_array_size(list); i++) {
        wp_shape link;
        if (!wp_read_map_link(json_array_get(list, i), forms_on(import), &map->terrains,
                              &map->arena, &link, import->problem) ||
            (map->kind == WP_MAP_GRID &&
             !wp_check_on_grid(&link, &layout, &map->frame, import->problem)) ||
            !wp_import_check_vertex_count(import, *vertex_count += 2) ||
            !wp_check_memory(import->problem, WP_PUSH(&map->links, link))) {
            return WP_IMPORT_FAIL_WITHIN(import, "links[%zu]", i);
        }
    }
    return true;
}

/* Reads the shapes of `list`. If `forms` lets them name a terrain, they must. */
static bool read_shapes(wp_import *import, json_t *list, unsigned forms, wp_shapes *shapes,
                        size_t *vertex_count)
{
    wp_description *map = &import->description;
    wp_problem *problem = import->problem;
    forms |= forms_on(import);
    for (size_t i = 0; i < json_array_size(list); i++) {
        wp_shape shape;
        const char *terrain = NULL;
        bool ok =
            wp_read_shape(json_array_get(list, i), forms, &map->arena, &shape, &terrain, problem);
        if (ok && (forms & WP_FORM_TERRAIN)) {
            ok = (terrain ? wp_find_priced_terrain(&map->terrains, terrain, &shape.terrain, problem)
                          : wp_fail(problem, WP_INVALID, "a region needs a terrain")) ||
                 wp_fail_within(problem, "terrain");
        }
        if (ok && vertex_count) {
            ok = wp_import_check_vertex_count(import,
                                              *vertex_count += wp_shape_vertex_count(&shape));
        }
        if (!ok || !wp_check_memory(problem, WP_PUSH(shapes, shape))) {
            return WP_IMPORT_FAIL_WITHIN(import, "[%zu]", i);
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
    const wp_shapes *lists[] = {&world->obstacles, &world->regions, &world->links};
    size_t total = world->obstacles.count + world->regions.count + world->links.count;
    const char **ids = wp_arena_allocate(import->arena, total, sizeof *ids);
    if (!ids) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    size_t count = 0;
    for (size_t list = 0; list < WP_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            ids[count] = lists[list]->items[i].id;
            count += ids[count] != NULL;
        }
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

bool wp_read_map_link(json_t *value, unsigned forms, const wp_terrains *terrains, wp_arena *arena,
                      wp_shape *link, wp_problem *problem)
{
    const char *terrain = NULL;
    if (!wp_read_link(value, forms, arena, link, &terrain, problem)) {
        return false;
    }
    if (terrain && terrains->count == 0) {
        return wp_fail_field(problem, "terrain", WP_UNSUPPORTED,
                             "a graph has no terrains: give a cost");
    }
    return !terrain || wp_find_priced_terrain(terrains, terrain, &link->terrain, problem) ||
           wp_fail_within(problem, "terrain");
}

bool wp_check_on_grid(const wp_shape *shape, const wp_layout *layout, const wp_frame *world,
                      wp_problem *problem)
{
    wp_frame frame = shape->is_in_world ? *world : wp_cell_frame(world->topology);
    wp_point room[WP_CIRCLE_SIDES];
    wp_ring points = wp_shape_ring(shape, 0, true, room);
    for (size_t i = 0; i < points.count; i++) {
        wp_cell cell = wp_frame_cell(&frame, points.points[i]);
        if (cell.x < 0 || cell.y < 0 || cell.x >= layout->width || cell.y >= layout->height) {
            return wp_fail(problem, WP_INVALID,
                           "the point [%g, %g] is outside the grid, which has %d x %d cells",
                           points.points[i].x, points.points[i].y, layout->width, layout->height);
        }
    }
    return true;
}

bool wp_read_features(wp_import *import)
{
    const wp_upload_request *body = import->options;
    wp_description *map = &import->description;
    size_t vertex_count = wp_shape_vertex_count(&map->boundary);
    if (!read_shapes(import, body->obstacles.json, WP_FORM_LIST | WP_FORM_ID, &map->obstacles,
                     &vertex_count)) {
        return wp_fail_within(import->problem, "obstacles");
    }
    if (!read_shapes(import, body->regions.json, WP_FORM_TERRAIN | WP_FORM_OPENS | WP_FORM_ID,
                     &map->regions, &vertex_count)) {
        return wp_fail_within(import->problem, "regions");
    }
    if (!read_shapes(import, body->under.json, WP_FORM_TERRAIN, &map->under, NULL)) {
        return wp_fail_within(import->problem, "under");
    }
    return read_links(import, body->links.json, &vertex_count) && check_ids(import, map);
}
