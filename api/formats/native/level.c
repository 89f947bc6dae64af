/* A 3D level in native JSON: triangles to bake, or a ready mesh with heights. */
#include "formats/reading/level.h"
#include "formats/native/native.h"
#include "json/positions.h"

bool wp_is_native_level(const wp_upload_request *body)
{
    double coordinates[3];
    return body->triangles.json ||
           wp_is_spatial(json_array_get(body->vertices.json, 0), coordinates) ||
           (body->up.json && body->vertices.json && json_array_size(body->vertices.json) == 0);
}

bool wp_check_flat_import(wp_import *import)
{
    const char *when = import->options->fork.json
                           ? "for a fork, which is the map as it was read: leave it out"
                           : "for a flat map: leave it out, or give vertices of three coordinates";
    for (const wp_field *field = wp_level_fields; field->name; field++) {
        if (!wp_check_unused(field->name, wp_field_argument(field, import->options), when,
                             import->problem)) {
            return false;
        }
    }
    return wp_check_unused("detail", &import->options->detail, when, import->problem) &&
           wp_check_unused("baked_radius", &import->options->baked_radius, when, import->problem);
}

static bool read_position(wp_import *import, json_t *list, size_t index, wp_position *position)
{
    return wp_read_spatial(json_array_get(list, index), import->description.up, position,
                           import->problem) ||
           wp_import_fail_inside(import) || wp_fail_within(import->problem, "[%zu]", index);
}

static bool read_vertices(wp_import *import, bool is_model)
{
    wp_description *level = &import->description;
    json_t *list = import->options->vertices.json;
    bool ok = wp_import_check_vertex_count(import, json_array_size(list));
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        wp_position vertex = {0};
        ok = read_position(import, list, i, &vertex) &&
             ((is_model ? WP_PUSH(&level->model.vertices, vertex)
                        : WP_PUSH(&level->faces.vertices, vertex.point) &&
                              WP_PUSH(&level->faces.heights, vertex.height)) ||
              wp_check(import->problem, WP_NO_MEMORY));
    }
    return ok || wp_fail_within(import->problem, "vertices");
}

static bool read_triangle(wp_import *import, json_t *list)
{
    wp_model *model = &import->description.model;
    for (size_t i = 0; i < 3; i++) {
        json_t *value = json_array_get(list, i);
        double index = json_number_value(value);
        if (json_array_size(list) != 3 || !json_is_number(value) || index != floor(index) ||
            index < 0 || index >= (double)model->vertices.count) {
            return wp_import_fail_expected(import, "the indices of three of the vertices", list);
        }
        if (!WP_PUSH(&model->corners, (uint32_t)index)) {
            return wp_check(import->problem, WP_NO_MEMORY);
        }
    }
    return true;
}

static bool read_model(wp_import *import)
{
    const wp_upload_request *body = import->options;
    const wp_argument *ready[] = {&body->polygons, &body->neighbors, &body->terrains, &body->detail,
                                  &body->baked_radius};
    for (size_t i = 0; i < WP_COUNT(ready); i++) {
        if (ready[i]->json) {
            return wp_fail_field(import->problem, "triangles", WP_INVALID_MAP,
                                 "expected either triangles to bake or the polygons of a ready "
                                 "mesh, found fields of both");
        }
    }
    size_t count = json_array_size(body->triangles.json);
    if (!wp_import_check_triangle_count(import, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_triangle(import, json_array_get(body->triangles.json, i))) {
            return wp_fail_within(import->problem, "triangles[%zu]", i);
        }
    }
    return wp_import_finish_model(import);
}

bool wp_read_native_level(wp_import *import)
{
    const wp_upload_request *body = import->options;
    const char *when = "for a ready mesh, which is not baked: leave it out";
    wp_import_begin_level(import);
    if (body->triangles.json) {
        return read_vertices(import, true) && read_model(import);
    }
    import->description.faces.agent =
        (wp_agent_params){wp_number_or(&body->agent_height, WP_DEFAULT_AGENT_HEIGHT),
                          wp_number_or(&body->baked_radius, 0)};
    return wp_check_unused("max_climb", &body->max_climb, when, import->problem) &&
           wp_check_unused("max_slope", &body->max_slope, when, import->problem) &&
           wp_check_unused("voxel_size", &body->voxel_size, when, import->problem) &&
           read_vertices(import, false);
}

static bool read_detail_triangles(wp_import *import, json_t *list)
{
    wp_faces *faces = &import->description.faces;
    size_t count = json_array_size(list);
    if (!json_is_array(list) || count % 3 != 0) {
        return wp_import_fail_expected(import, "three points for each triangle", list);
    }
    bool ok = wp_import_check_triangle_count(import, faces->detail_triangles.count + count / 3);
    for (size_t first = 0; ok && first < count; first += 3) {
        wp_detail_triangle detail_triangle = {0};
        for (size_t i = 0; ok && i < 3; i++) {
            ok = read_position(import, list, first + i, &detail_triangle.corners[i]);
        }
        ok = ok &&
             wp_check_memory(import->problem, WP_PUSH(&faces->detail_triangles, detail_triangle));
    }
    return ok && wp_check_memory(import->problem, WP_PUSH(&faces->detail_triangle_ends,
                                                          (uint32_t)faces->detail_triangles.count));
}

bool wp_read_native_detail(wp_import *import)
{
    json_t *list = import->options->detail.json;
    if (list && json_array_size(list) != import->description.faces.ends.count) {
        wp_import_fail_expected(import, "a list for each polygon", list);
        return wp_fail_within(import->problem, "detail");
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_detail_triangles(import, json_array_get(list, i))) {
            return wp_fail_within(import->problem, "detail[%zu]", i);
        }
    }
    return true;
}
