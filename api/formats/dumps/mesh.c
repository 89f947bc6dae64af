#include "formats/dumps/mesh.h"

#include "formats/dumps/geojson.h"
#include "navmesh/query/floors.h"
#include "json/positions.h"

static wp_position corner_of(const wp_navmesh *mesh, const wp_half_edge *half_edge)
{
    return wp_navmesh_position(mesh, (wp_poly_point){half_edge->at, half_edge->polygon});
}

/* A level's vertices are numbered in the order in which half-edges first use them, and each takes
 * its height from that half-edge's polygon. Start with `half_edge` at 0, and ask for the vertices
 * in order. */
static wp_position next_vertex(const wp_navmesh *mesh, size_t vertex, size_t *half_edge)
{
    if (!mesh->detail_mesh) {
        return (wp_position){wp_lattice_point(&mesh->lattice, mesh->vertices.items[vertex])};
    }
    while (mesh->half_edges.items[*half_edge].vertex != vertex) {
        ++*half_edge;
    }
    return corner_of(mesh, &mesh->half_edges.items[*half_edge]);
}

static void write_detail(wp_writer *writer, const wp_navmesh *mesh, wp_up up)
{
    wp_write(writer, "[");
    for (size_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        const wp_poly_detail *detail =
            &mesh->detail_mesh->covers.items[mesh->polygons.items[polygon].origin];
        wp_write_separator(writer);
        wp_write(writer, "[");
        for (size_t i = 0; i < (size_t)3 * detail->count; i++) {
            wp_write_separator(writer);
            wp_write_position(
                writer, wp_poly_detail_triangle(mesh->detail_mesh, detail, i / 3)->corners[i % 3],
                up);
        }
        wp_write(writer, "]");
    }
    wp_write(writer, "]");
}

static void write_by_half_edge(wp_writer *writer, const wp_navmesh *mesh, bool neighbours)
{
    wp_write(writer, "[");
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        wp_write_separator(writer);
        wp_write(writer, "[");
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            int64_t across =
                half_edge->twin == WP_NONE ? -1 : (int64_t)wp_half_edge_beyond(mesh, half_edge);
            wp_write_separator(writer);
            wp_write_integer(writer, neighbours ? across : half_edge->vertex);
        }
        wp_write(writer, "]");
    }
    wp_write(writer, "]");
}

void wp_write_mesh(wp_writer *writer, const wp_navmesh *mesh, const wp_terrains *terrains, wp_up up)
{
    wp_write(wp_write_key(writer, "vertices"), "[");
    for (size_t i = 0, half_edge = 0; i < mesh->vertices.count; i++) {
        wp_write_separator(writer);
        wp_write_position(writer, next_vertex(mesh, i, &half_edge), up);
    }
    wp_write(writer, "]");
    write_by_half_edge(wp_write_key(writer, "polygons"), mesh, false);
    write_by_half_edge(wp_write_key(writer, "neighbors"), mesh, true);
    if (mesh->detail_mesh) {
        wp_write_string(wp_write_key(writer, "up"), wp_up_names[up]);
        write_detail(wp_write_key(writer, "detail"), mesh, up);
    }
    if (terrains) {
        wp_write(wp_write_key(writer, "terrains"), "[");
        for (size_t i = 0; i < mesh->polygons.count; i++) {
            wp_write_separator(writer);
            wp_write_string(writer, terrains->names.items[mesh->polygons.items[i].terrain]);
        }
        wp_write(writer, "]");
    }
}

void wp_write_mesh_geojson(wp_writer *writer, const wp_navmesh *mesh, const wp_terrains *terrains,
                           wp_up up)
{
    wp_geojson_begin(writer);
    for (size_t index = 0; index < mesh->polygons.count; index++) {
        const wp_polygon *polygon = &mesh->polygons.items[index];
        wp_geojson_begin_feature(writer, "Polygon");
        wp_write(writer, "[[");
        for (uint32_t i = 0; i <= polygon->half_edge_count; i++) {
            const wp_half_edge *half_edge =
                wp_half_edge_at(mesh, polygon->first_half_edge + i % polygon->half_edge_count);
            wp_write_separator(writer);
            /* GeoJSON has the height last. */
            wp_write_position(writer, corner_of(mesh, half_edge), up == WP_FLAT ? up : WP_Z_UP);
        }
        wp_write(writer, "]]");
        wp_geojson_begin_properties(writer);
        wp_write_integer(wp_write_key(writer, "polygon"), (int64_t)index);
        wp_write_string(wp_write_key(writer, "terrain"), terrains->names.items[polygon->terrain]);
        wp_write_integer(wp_write_key(writer, "component"), polygon->component);
        wp_write(writer, "}}");
    }
    wp_write(writer, "]");
}

static void write_obj_vertex(wp_writer *writer, wp_position position, wp_up up)
{
    double coordinates[3];
    wp_position_coordinates(position, up, coordinates);
    wp_write(writer, "\nv");
    for (size_t axis = 0; axis < 3; axis++) {
        wp_write(writer, " ");
        wp_write_number(writer, coordinates[axis]);
    }
}

/* Clips a detail triangle to a polygon, into lists[0]. lists[1] is scratch. */
static bool clip_detail_triangle(const wp_navmesh *mesh, uint32_t polygon,
                                 const wp_detail_triangle *detail_triangle, wp_positions lists[2])
{
    lists[0].count = 0;
    for (size_t i = 0; i < 3; i++) {
        if (!WP_PUSH(&lists[0], detail_triangle->corners[i])) {
            return false;
        }
    }
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        wp_point a = wp_lattice_point(&mesh->lattice, wp_half_edge_at(mesh, i)->at);
        wp_point b =
            wp_lattice_point(&mesh->lattice, wp_half_edge_end(mesh, wp_half_edge_at(mesh, i)));
        wp_positions whole = lists[0];
        lists[1].count = 0;
        if (!WP_RESERVE(&lists[1], 2 * whole.count + 1)) {
            return false;
        }
        lists[1].count = wp_clip_positions(whole.items, whole.count, a,
                                           (wp_point){a.y - b.y, b.x - a.x}, lists[1].items);
        lists[0] = lists[1];
        lists[1] = whole;
    }
    return true;
}

/* With y up, counter-clockwise from above is the reverse order. */
static void write_obj_face(wp_writer *writer, const wp_positions *corners, wp_up up,
                           size_t *vertex_count)
{
    for (size_t i = 0; i < corners->count; i++) {
        write_obj_vertex(writer, corners->items[up == WP_Y_UP ? corners->count - 1 - i : i], up);
    }
    wp_write(writer, "\nf");
    for (size_t i = 0; i < corners->count; i++) {
        wp_write(writer, " ");
        wp_write_integer(writer, (int64_t)++ * vertex_count);
    }
}

static void write_obj_surface(wp_writer *writer, const wp_navmesh *mesh, wp_up up)
{
    wp_positions lists[2] = {0};
    size_t vertex_count = 0;
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        const wp_poly_detail *detail =
            &mesh->detail_mesh->covers.items[mesh->polygons.items[polygon].origin];
        for (size_t i = 0; i < detail->count && writer->fault == WP_WRITER_SOUND; i++) {
            if (!clip_detail_triangle(
                    mesh, polygon, wp_poly_detail_triangle(mesh->detail_mesh, detail, i), lists)) {
                writer->fault = WP_WRITER_NO_MEMORY;
            } else if (lists[0].count >= 3) {
                write_obj_face(writer, &lists[0], up, &vertex_count);
            }
        }
    }
    WP_ARRAY_FREE(&lists[0]);
    WP_ARRAY_FREE(&lists[1]);
}

void wp_write_mesh_obj(wp_writer *writer, const wp_navmesh *mesh, wp_up up)
{
    if (mesh->detail_mesh) {
        write_obj_surface(writer, mesh, up);
        return;
    }
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        write_obj_vertex(writer,
                         (wp_position){wp_lattice_point(&mesh->lattice, mesh->vertices.items[i])},
                         WP_Y_UP);
    }
    for (size_t index = 0; index < mesh->polygons.count; index++) {
        const wp_polygon *polygon = &mesh->polygons.items[index];
        wp_write(writer, "\nf");
        for (uint32_t i = polygon->half_edge_count; i-- > 0;) {
            wp_write(writer, " ");
            wp_write_integer(writer,
                             wp_half_edge_at(mesh, polygon->first_half_edge + i)->vertex + 1);
        }
    }
}
