/* What lies on a grid or a mesh: obstacles and regions. */
#include <stdlib.h>

#include "formats/native.h"
#include "wire/shapes.h"

/* Reads the shapes of `list`. If `forms` lets them name a terrain, they must. */
static bool read_shapes(wp_import *import, json_t *list, unsigned forms, wp_shapes *shapes,
                        size_t *vertex_count)
{
    wp_description *map = &import->description;
    wp_problem *problem = import->problem;
    forms |= map->kind == WP_MAP_GRID ? WP_FORM_POINT | WP_FORM_CELLS : 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        wp_shape shape;
        wp_shape_extras extras;
        bool ok =
            wp_read_shape(json_array_get(list, i), forms, &map->arena, &shape, &extras, problem);
        if (ok && (forms & WP_FORM_TERRAIN)) {
            ok = (extras.terrain ? wp_find_priced_terrain(&map->terrains, extras.terrain,
                                                          &shape.terrain, problem)
                                 : wp_fail(problem, WP_INVALID, "a region needs a terrain")) ||
                 wp_fail_within(problem, "terrain");
        }
        if (ok && vertex_count) {
            ok = wp_import_check_vertex_count(import,
                                              *vertex_count += wp_shape_vertex_count(&shape));
        }
        if (!ok || !wp_check(problem, WP_PUSH(shapes, shape) ? WP_OK : WP_NO_MEMORY)) {
            wp_import_fail_inside(import);
            return wp_fail_within(problem, "[%zu]", i);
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

bool wp_read_native_features(wp_import *import)
{
    const wp_arguments *body = import->options;
    wp_description *map = &import->description;
    size_t vertex_count = wp_shape_vertex_count(&map->boundary);
    if (!read_shapes(import, body->obstacles.json, WP_FORM_LIST | WP_FORM_ID, &map->obstacles,
                     &vertex_count)) {
        return wp_fail_within(import->problem, "obstacles");
    }
    if (!read_shapes(import, body->regions.json, WP_FORM_TERRAIN | WP_FORM_ID, &map->regions,
                     &vertex_count)) {
        return wp_fail_within(import->problem, "regions");
    }
    if (!read_shapes(import, body->under.json, WP_FORM_TERRAIN, &map->under, NULL)) {
        return wp_fail_within(import->problem, "under");
    }
    return check_ids(import, map);
}
