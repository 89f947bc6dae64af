#include "formats/dump.h"

static wp_point vertex_point(const wp_mesh *mesh, size_t vertex)
{
    return wp_lattice_point(&mesh->lattice, mesh->vertices.items[vertex]);
}

static void write_by_side(wp_writer *writer, const wp_mesh *mesh, bool neighbours)
{
    wp_write(writer, "[");
    for (size_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        wp_write_separator(writer);
        wp_write(writer, "[");
        WP_SIDES_EACH (i, mesh, polygon) {
            const wp_side *side = wp_side_at(mesh, i);
            int64_t across =
                side->twin == WP_NONE ? -1 : (int64_t)wp_side_at(mesh, side->twin)->polygon;
            wp_write_separator(writer);
            wp_write_integer(writer, neighbours ? across : side->vertex);
        }
        wp_write(writer, "]");
    }
    wp_write(writer, "]");
}

void wp_write_mesh(wp_writer *writer, const wp_mesh *mesh)
{
    wp_write(wp_write_key(writer, "vertices"), "[");
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        wp_write_separator(writer);
        wp_write_point(writer, vertex_point(mesh, i));
    }
    wp_write(writer, "]");
    write_by_side(wp_write_key(writer, "polygons"), mesh, false);
    write_by_side(wp_write_key(writer, "neighbors"), mesh, true);
}

static void begin_features(wp_writer *writer)
{
    wp_write_string(wp_write_key(writer, "type"), "FeatureCollection");
    wp_write(wp_write_key(writer, "features"), "[");
}

/* The coordinates come next, then `begin_properties`, the properties and "}}". */
static void begin_feature(wp_writer *writer, const char *type)
{
    wp_write_separator(writer);
    wp_write(writer, "{\"type\":\"Feature\",\"geometry\":{\"type\":");
    wp_write_string(writer, type);
    wp_write_key(writer, "coordinates");
}

static void begin_properties(wp_writer *writer)
{
    wp_write(writer, "},\"properties\":{");
}

void wp_write_mesh_geojson(wp_writer *writer, const wp_mesh *mesh, const wp_terrains *terrains)
{
    begin_features(writer);
    for (size_t index = 0; index < mesh->polygons.count; index++) {
        const wp_polygon *polygon = &mesh->polygons.items[index];
        begin_feature(writer, "Polygon");
        wp_write(writer, "[[");
        for (uint32_t i = 0; i <= polygon->side_count; i++) {
            const wp_side *side = wp_side_at(mesh, polygon->first_side + i % polygon->side_count);
            wp_write_separator(writer);
            wp_write_point(writer, vertex_point(mesh, side->vertex));
        }
        wp_write(writer, "]]");
        begin_properties(writer);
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

static double cost_of(const wp_network *network, const wp_prices *prices, wp_network_edge edge)
{
    return network->mesh ? wp_network_line_cost(network, prices, network->places.items[edge.from],
                                                network->places.items[edge.to].at)
                         : edge.cost;
}

void wp_write_network(wp_writer *writer, const wp_network *network, const wp_prices *prices)
{
    wp_write_points(wp_write_key(writer, "nodes"), &network->nodes);
    wp_write(wp_write_key(writer, "edges"), "[");
    for (size_t i = 0; i < network->edges.count; i++) {
        wp_network_edge edge = network->edges.items[i];
        wp_write_separator(writer);
        wp_write_numbers(writer, (double[]){edge.from, edge.to, cost_of(network, prices, edge)}, 3);
    }
    wp_write(writer, "]");
    wp_write_flag(wp_write_key(writer, "directed"), network->is_directed);
}

void wp_write_network_geojson(wp_writer *writer, const wp_network *network, const wp_prices *prices)
{
    const wp_point *nodes = network->nodes.items;
    begin_features(writer);
    for (size_t i = 0; i < network->nodes.count; i++) {
        begin_feature(writer, "Point");
        wp_write_point(writer, nodes[i]);
        begin_properties(writer);
        wp_write_integer(wp_write_key(writer, "node"), (int64_t)i);
        wp_write(writer, "}}");
    }
    for (size_t i = 0; i < network->edges.count; i++) {
        wp_network_edge edge = network->edges.items[i];
        begin_feature(writer, "LineString");
        wp_write_points(writer, &(wp_points){(wp_point[]){nodes[edge.from], nodes[edge.to]}, 2, 2});
        begin_properties(writer);
        wp_write_integer(wp_write_key(writer, "from"), edge.from);
        wp_write_integer(wp_write_key(writer, "to"), edge.to);
        wp_write_real(wp_write_key(writer, "cost"), cost_of(network, prices, edge));
        wp_write(writer, "}}");
    }
    wp_write(writer, "]");
}
