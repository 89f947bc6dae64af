/* The forms that list points and then refer to them by index: a ready mesh, and a graph. */
#include <stdio.h>

#include "formats/native/native.h"
#include "json/shapes.h"

/* -1, where `least` allows it, becomes WP_NONE. */
static bool read_index(json_t *value, int least, size_t count, const char *what, uint32_t *index,
                       wp_problem *problem)
{
    double number = json_number_value(value);
    if (json_is_number(value) && number == floor(number) && number >= least &&
        number < (double)count) {
        *index = number < 0 ? WP_NONE : (uint32_t)number;
        return true;
    }
    char expected[96];
    snprintf(expected, sizeof expected, "the index of one of the %zu %s%s", count, what,
             least < 0 ? ", or -1" : "");
    return wp_fail_expected(problem, expected, value);
}

/* If `has_gaps`, null stands for a point that has been removed. */
static bool read_points(wp_import *import, json_t *list, bool has_gaps, wp_points *points)
{
    size_t count = json_array_size(list);
    if (!wp_import_check_vertex_count(import, count) ||
        !wp_check_memory(import->problem, WP_RESERVE(points, count + 1))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        json_t *value = json_array_get(list, i);
        wp_point *point = &points->items[points->count++];
        *point = (wp_point){NAN, NAN};
        if (!(has_gaps && json_is_null(value)) &&
            !wp_read_position(value, point, import->problem)) {
            return WP_IMPORT_FAIL_WITHIN(import, "[%zu]", i);
        }
    }
    return true;
}

static bool read_face(wp_import *import, size_t index)
{
    wp_faces *faces = &import->description.faces;
    json_t *polygons = import->options->polygons.json;
    json_t *vertices = json_array_get(polygons, index);
    json_t *neighbours = json_array_get(import->options->neighbors.json, index);
    size_t count = json_array_size(vertices);
    if (count < 3) {
        wp_import_fail_expected(import, "a list of at least 3 vertices' indices", vertices);
        return wp_fail_within(import->problem, "polygons[%zu]", index);
    }
    if (import->options->neighbors.json && json_array_size(neighbours) != count) {
        wp_import_fail_expected(import, "a list with a neighbour for each side",
                                neighbours ? neighbours : json_null());
        return wp_fail_within(import->problem, "neighbors[%zu]", index);
    }
    for (size_t i = 0; i < count; i++) {
        wp_face_corner corner = {.neighbour = WP_ANY_FACE};
        if (!read_index(json_array_get(vertices, i), 0, faces->vertices.count, "vertices",
                        &corner.vertex, import->problem)) {
            return WP_IMPORT_FAIL_WITHIN(import, "polygons[%zu][%zu]", index, i);
        }
        if (neighbours && !read_index(json_array_get(neighbours, i), -1, json_array_size(polygons),
                                      "polygons", &corner.neighbour, import->problem)) {
            return WP_IMPORT_FAIL_WITHIN(import, "neighbors[%zu][%zu]", index, i);
        }
        if (!WP_PUSH(&faces->corners, corner)) {
            return wp_check(import->problem, WP_NO_MEMORY);
        }
    }
    return wp_check_memory(import->problem, WP_PUSH(&faces->ends, (uint32_t)faces->corners.count));
}

static bool read_terrains(wp_import *import)
{
    wp_description *mesh = &import->description;
    json_t *list = import->options->terrains.json;
    if (list && json_array_size(list) != mesh->faces.ends.count) {
        wp_import_fail_expected(import, "a name for each polygon", list);
        return wp_fail_within(import->problem, "terrains");
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *name = json_array_get(list, i);
        wp_terrain terrain = 0;
        if (json_is_string(name) ? !wp_find_priced_terrain(&mesh->terrains, json_string_value(name),
                                                           &terrain, import->problem)
                                 : !wp_fail_expected(import->problem, "a terrain's name", name)) {
            return WP_IMPORT_FAIL_WITHIN(import, "terrains[%zu]", i);
        }
        if (!WP_PUSH(&mesh->faces.terrains, terrain)) {
            return wp_check(import->problem, WP_NO_MEMORY);
        }
    }
    return true;
}

bool wp_read_native_faces(wp_import *import)
{
    const wp_upload_request *body = import->options;
    wp_description *description = &import->description;
    description->kind = WP_MAP_MESH;
    description->has_faces = !body->triangles.json;
    bool ok = wp_is_native_level(body)
                  ? wp_read_native_level(import)
                  : read_points(import, body->vertices.json, false, &description->faces.vertices) ||
                        wp_fail_within(import->problem, "vertices");
    for (size_t i = 0; ok && i < json_array_size(body->polygons.json); i++) {
        ok = read_face(import, i);
    }
    return ok && wp_import_terrains(import, "", "") && read_terrains(import) &&
           wp_read_native_detail(import);
}

bool wp_read_edge(json_t *list, size_t node_count, wp_network_edge *edge, wp_problem *problem)
{
    json_t *cost = json_array_get(list, 2);
    if (json_array_size(list) != 2 && json_array_size(list) != 3) {
        return wp_fail_expected(problem, "[from, to] or [from, to, cost]", list);
    }
    edge->cost = json_is_number(cost) ? json_number_value(cost) + 0.0 /* not -0 */ : NAN;
    return read_index(json_array_get(list, 0), 0, node_count, "nodes", &edge->from, problem) &&
           read_index(json_array_get(list, 1), 0, node_count, "nodes", &edge->to, problem) &&
           (!cost || json_is_null(cost) || (edge->cost >= 0 && edge->cost <= 1e101) ||
            wp_fail_expected(problem, "a cost from 0 to 1e101", cost));
}

static bool read_edge(wp_import *import, json_t *list, wp_network_edge *edge)
{
    const wp_points *nodes = &import->description.nodes;
    if (!wp_read_edge(list, nodes->count, edge, import->problem)) {
        return wp_import_fail_inside(import);
    }
    double length = wp_distance(nodes->items[edge->from], nodes->items[edge->to]);
    edge->cost = isnan(edge->cost) ? length : edge->cost;
    return !isnan(length) || wp_import_fail_expected(import, "nodes that are not null", list);
}

bool wp_read_native_graph(wp_import *import)
{
    const wp_upload_request *body = import->options;
    wp_description *description = &import->description;
    description->kind = WP_MAP_GRAPH;
    description->is_directed = body->directed.flag;
    size_t count = json_array_size(body->edges.json);
    if (json_object_size(body->movement.costs.json) > 0) {
        return wp_fail_field(
            import->problem, "costs", WP_UNSUPPORTED,
            "a graph has no terrains: give each edge its cost, as [from, to, cost]");
    }
    if (count > import->limits->max_network_edges) {
        return wp_fail_field(import->problem, "edges", WP_TOO_LARGE,
                             "%zu edges are over the limit of %zu (--max-network-edges)", count,
                             import->limits->max_network_edges);
    }
    if (!read_points(import, body->nodes.json, true, &description->nodes)) {
        return wp_fail_within(import->problem, "nodes");
    }
    for (size_t i = 0; i < count; i++) {
        wp_network_edge edge = {0};
        if (!read_edge(import, json_array_get(body->edges.json, i), &edge)) {
            return wp_fail_within(import->problem, "edges[%zu]", i);
        }
        if (!WP_PUSH(&description->edges, edge)) {
            return wp_check(import->problem, WP_NO_MEMORY);
        }
    }
    return true;
}
