#include "formats/mesh_dump.h"

#include "formats/geojson_writer.h"

static wp_point vertex_point(const wp_mesh *mesh, size_t vertex)
{
    return wp_lattice_point(&mesh->lattice, mesh->vertices.items[vertex]);
}

static void write_by_side(wp_writer *writer, const wp_mesh *mesh, bool neighbours)
{
    wp_write(writer, "[");
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        wp_write_separator(writer);
        wp_write(writer, "[");
        WP_SIDES_EACH (i, mesh, polygon) {
            const wp_side *side = wp_side_at(mesh, i);
            int64_t across = side->twin == WP_NONE ? -1 : (int64_t)wp_side_beyond(mesh, side);
            wp_write_separator(writer);
            wp_write_integer(writer, neighbours ? across : side->vertex);
        }
        wp_write(writer, "]");
    }
    wp_write(writer, "]");
}

void wp_write_mesh(wp_writer *writer, const wp_mesh *mesh, const wp_terrains *terrains)
{
    wp_write(wp_write_key(writer, "vertices"), "[");
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        wp_write_separator(writer);
        wp_write_point(writer, vertex_point(mesh, i));
    }
    wp_write(writer, "]");
    write_by_side(wp_write_key(writer, "polygons"), mesh, false);
    write_by_side(wp_write_key(writer, "neighbors"), mesh, true);
    if (terrains) {
        wp_write(wp_write_key(writer, "terrains"), "[");
        for (size_t i = 0; i < mesh->polygons.count; i++) {
            wp_write_separator(writer);
            wp_write_string(writer, terrains->names.items[mesh->polygons.items[i].terrain]);
        }
        wp_write(writer, "]");
    }
}

void wp_write_mesh_geojson(wp_writer *writer, const wp_mesh *mesh, const wp_terrains *terrains)
{
    wp_geojson_begin(writer);
    for (size_t index = 0; index < mesh->polygons.count; index++) {
        const wp_polygon *polygon = &mesh->polygons.items[index];
        wp_geojson_begin_feature(writer, "Polygon");
        wp_write(writer, "[[");
        for (uint32_t i = 0; i <= polygon->side_count; i++) {
            const wp_side *side = wp_side_at(mesh, polygon->first_side + i % polygon->side_count);
            wp_write_separator(writer);
            wp_write_point(writer, vertex_point(mesh, side->vertex));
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

void wp_write_mesh_obj(wp_writer *writer, const wp_mesh *mesh)
{
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        wp_write(writer, "\nv ");
        wp_write_number(writer, vertex_point(mesh, i).x);
        wp_write(writer, " 0 ");
        wp_write_number(writer, vertex_point(mesh, i).y);
    }
    /* With y for z, counter-clockwise from above is the reverse order. */
    for (size_t index = 0; index < mesh->polygons.count; index++) {
        const wp_polygon *polygon = &mesh->polygons.items[index];
        wp_write(writer, "\nf");
        for (uint32_t i = polygon->side_count; i-- > 0;) {
            wp_write(writer, " ");
            wp_write_integer(writer, wp_side_at(mesh, polygon->first_side + i)->vertex + 1);
        }
    }
}
