#include "maps/exportable.h"

#include "formats/native/fitting.h"
#include "formats/reading/level.h"
#include "graph/node_graph.h"
#include "map/painting.h"
#include "maps/document.h"

/* The most bytes that each thing adds to a lean export, with enough to spare for WP_JSON_SWELL. */
enum {
    NUMBER_BYTES = 25,
    POINT_BYTES = 3 * NUMBER_BYTES + 3,
    EDGE_BYTES = 48,
    CORNER_BYTES = 20, /* of a triangle, or of a polygon with its neighbour */
    ESCAPE_BYTES = 6,  /* a byte of a name */
    FEATURE_BYTES = 256,
    TERRAIN_BYTES = 128,
    ROW_BYTES = 16,
    RUN_BYTES = 8,
    MAP_BYTES = 1024
};

/* The room of a map that is past a limit already. A map that has not been measured has room 0. */
#define ENDLESS_ROOM SIZE_MAX

/* A row holds only one-character terrain names, and legend characters of up to 2 bytes. */
static size_t bytes_per_cell(const wp_terrains *terrains)
{
    size_t most = 2;
    for (size_t i = 0; i < terrains->count; i++) {
        const char *name = terrains->names.items[i];
        size_t length = strlen(name);
        if (wp_utf8_length(name, length) == length) {
            size_t written = (unsigned char)name[0] < ' ' ? ESCAPE_BYTES : length;
            most = written > most ? written : most;
        }
    }
    return most;
}

static size_t longest_name_bytes(const wp_terrains *terrains)
{
    size_t most = 0;
    for (size_t i = 0; i < terrains->count; i++) {
        size_t length = strlen(terrains->names.items[i]);
        most = length > most ? length : most;
    }
    return ESCAPE_BYTES * most;
}

static size_t features_bytes(const wp_map *map, size_t count, size_t vertex_count)
{
    size_t names_bytes =
        (size_t)ESCAPE_BYTES * WP_MAX_NAME_BYTES + longest_name_bytes(map->terrains);
    return count * (FEATURE_BYTES + names_bytes) + vertex_count * POINT_BYTES;
}

static size_t terrains_bytes(const wp_terrains *terrains)
{
    return terrains->count * (TERRAIN_BYTES + 2 * longest_name_bytes(terrains));
}

static size_t profiles_bytes(const wp_snapshot *snapshot)
{
    return snapshot->profiles ? ESCAPE_BYTES * snapshot->profiles->arena.total_bytes : 0;
}

/* The vertices of the boundary, the features and the links all count against one limit. */
static size_t shape_vertex_count(const wp_map *map)
{
    size_t boundary = map->world ? wp_shape_vertex_count(&map->world->boundary) : 0;
    return boundary + map->features.vertex_count + map->links.vertex_count;
}

/* Polygons that were cut from one share its detail, and each is exported with all of it. */
static size_t detail_count(const wp_navmesh *mesh)
{
    size_t count = 0;
    for (size_t i = 0; mesh->detail_mesh && i < mesh->polygons.count; i++) {
        count += mesh->detail_mesh->covers.items[mesh->polygons.items[i].origin].count;
    }
    return count;
}

static const wp_navmesh *ready_mesh_of(const wp_map *map)
{
    return map->kind == WP_MAP_MESH && !map->scenery ? (const wp_navmesh *)map->source_space : NULL;
}

/* The most bytes that a mesh's faces take in an export. No edit changes them. */
static size_t faces_bytes(const wp_map *map)
{
    const wp_navmesh *mesh = ready_mesh_of(map);
    if (mesh) {
        return (mesh->vertices.count + 3 * detail_count(mesh)) * POINT_BYTES +
               mesh->half_edges.count * CORNER_BYTES +
               mesh->polygons.count * longest_name_bytes(map->terrains);
    }
    const wp_model *model = map->scenery ? &map->scenery->model : NULL;
    return model ? model->vertices.count * POINT_BYTES + model->corners.count * CORNER_BYTES : 0;
}

static size_t graph_bytes(size_t node_count, size_t edge_count)
{
    return node_count * POINT_BYTES + edge_count * EDGE_BYTES;
}

static bool surely_fits(const wp_snapshot *snapshot, const wp_limits *limits)
{
    const wp_map *map = snapshot->map;
    const wp_layout *grid = &map->cells.layout;
    size_t row_bytes = (size_t)grid->width * (size_t)grid->height * bytes_per_cell(map->terrains);
    size_t bytes =
        MAP_BYTES + row_bytes + (size_t)grid->height * ROW_BYTES + snapshot->faces_bytes +
        features_bytes(map, map->features.count + map->links.count, shape_vertex_count(map)) +
        terrains_bytes(map->terrains) + profiles_bytes(snapshot);
    if (map->kind == WP_MAP_GRAPH) {
        bytes +=
            graph_bytes(((const wp_node_graph *)map->source_space)->span, wp_map_edge_count(map));
    }
    return wp_surely_fits(limits, bytes, row_bytes);
}

static size_t difference_bytes(const wp_map *map, const wp_difference *difference)
{
    size_t vertex_count = 0;
    for (size_t i = 0; i < difference->added.count; i++) {
        vertex_count += wp_shape_vertex_count(&difference->added.items[i]->shape);
    }
    size_t cell_count = 0;
    for (size_t i = 0; i < difference->painted.count; i++) {
        cell_count += difference->painted.items[i].length;
    }
    return features_bytes(map, difference->added.count, vertex_count) +
           cell_count * bytes_per_cell(map->terrains) + difference->painted.count * RUN_BYTES +
           graph_bytes(difference->added_nodes.count, difference->added_edges.count);
}

/* The most bytes that edits have added to the export, or SIZE_MAX if that is unknown. */
static size_t growth_bytes(const wp_snapshot *snapshot, const wp_snapshot *parent)
{
    const wp_map *map = snapshot->map;
    if (map->terrains->count != parent->map->terrains->count) {
        return SIZE_MAX; /* A new terrain may change the character of any cell. */
    }
    wp_difference difference = {0};
    size_t bytes = SIZE_MAX;
    if (wp_difference_find(&difference, parent->map, map) == WP_OK) {
        bytes = difference_bytes(map, &difference);
        bytes += map->terrains != parent->map->terrains ? map->terrains->count * NUMBER_BYTES : 0;
        bytes += snapshot->profiles != parent->profiles ? profiles_bytes(snapshot) : 0;
    }
    wp_difference_free(&difference);
    return bytes;
}

/* Writes the map out, and notes its room. False, with the problem set, when memory runs out. */
static bool measure(wp_snapshot *snapshot, const wp_limits *limits, wp_fit *fit,
                    wp_problem *problem)
{
    if (!wp_find_fit(fit, snapshot->map, wp_snapshot_profiles(snapshot), limits)) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    size_t room_bytes = fit->broken_limit ? ENDLESS_ROOM : fit->room_bytes;
    snapshot->export_room_bytes = room_bytes > 0 ? room_bytes : 1;
    return true;
}

static bool refuse(wp_problem *problem, const char *flag)
{
    return wp_fail(problem, WP_TOO_LARGE,
                   "the map would be too large to export and upload again, even packed (%s)", flag);
}

static bool check_counts(const wp_map *map, const wp_limits *limits, wp_problem *problem)
{
    const wp_navmesh *mesh = ready_mesh_of(map);
    return wp_check_vertex_count(shape_vertex_count(map), limits, problem) &&
           (!mesh || (wp_check_vertex_count(mesh->vertices.count, limits, problem) &&
                      wp_import_check_triangle_count(
                          &(wp_import){.limits = limits, .problem = problem}, detail_count(mesh))));
}

void wp_measure_faces(wp_snapshot *root)
{
    root->faces_bytes = faces_bytes(root->map);
}

bool wp_check_exportable(wp_snapshot *snapshot, const wp_limits *limits, wp_problem *problem)
{
    if (!check_counts(snapshot->map, limits, problem)) {
        return false;
    }
    if (surely_fits(snapshot, limits)) {
        return true;
    }
    wp_fit fit;
    return measure(snapshot, limits, &fit, problem) &&
           (!fit.broken_limit || refuse(problem, fit.broken_limit));
}

static bool check_new_counts(const wp_map *map, const wp_map *before, const wp_limits *limits,
                             wp_problem *problem)
{
    size_t vertex_count = shape_vertex_count(map);
    if (vertex_count > shape_vertex_count(before) &&
        !wp_check_vertex_count(vertex_count, limits, problem)) {
        return false;
    }
    size_t most = limits->max_grid_cells;
    return wp_can_paint_anew(map, most) || !wp_can_paint_anew(before, most) ||
           wp_fail(problem, WP_TOO_LARGE,
                   "the map's obstacles and regions would cover more cells than an upload's may, "
                   "counting overlaps (--max-grid-cells): remove some, or paint with set");
}

/* If the changes since an earlier version fit in that version's room, this gives the snapshot what
 * is left of the room and returns true. */
static bool inherit_room(wp_snapshot *snapshot, const wp_snapshot *earlier)
{
    size_t room_bytes = earlier->export_room_bytes;
    size_t growth =
        room_bytes > 0 && room_bytes != ENDLESS_ROOM ? growth_bytes(snapshot, earlier) : 0;
    if (growth >= room_bytes) {
        return false;
    }
    snapshot->export_room_bytes = room_bytes - growth;
    return true;
}

/* A root that came from the store is measured first, since all its forks can use that. */
static void measure_edited(wp_snapshot *snapshot, wp_snapshot *parent, const wp_limits *limits,
                           wp_problem *problem)
{
    wp_fit fit;
    wp_snapshot *root = snapshot->origin;
    if (root->export_room_bytes == 0 &&
        (!measure(root, limits, &fit, problem) || inherit_room(snapshot, root))) {
        return;
    }
    wp_fit before;
    if (measure(snapshot, limits, &fit, problem) && fit.broken_limit &&
        (parent->export_room_bytes != 0 || measure(parent, limits, &before, problem)) &&
        parent->export_room_bytes != ENDLESS_ROOM) {
        refuse(problem, fit.broken_limit);
    }
}

bool wp_check_still_exportable(wp_snapshot *snapshot, wp_snapshot *parent, const wp_limits *limits,
                               wp_duration longest, wp_problem *problem)
{
    if (!check_new_counts(snapshot->map, parent->map, limits, problem) ||
        surely_fits(snapshot, limits) || inherit_room(snapshot, parent)) {
        return true;
    }
    if (longest < WP_LENGTHY) {
        return false;
    }
    if (!inherit_room(snapshot, snapshot->origin)) {
        measure_edited(snapshot, parent, limits, problem);
    }
    return true;
}
