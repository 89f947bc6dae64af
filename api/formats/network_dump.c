#include "formats/network_dump.h"

#include "formats/geojson_writer.h"
#include "network/network.h"

static double cost_of(const wp_network *network, const wp_prices *prices, wp_network_edge edge)
{
    return network->mesh ? wp_network_line_cost(network, prices, network->places.items[edge.from],
                                                network->places.items[edge.to].at)
                         : edge.cost;
}

void wp_write_network(wp_writer *writer, const wp_space *space, const wp_prices *prices)
{
    const wp_network *network = (const wp_network *)space;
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

void wp_write_network_geojson(wp_writer *writer, const wp_space *space, const wp_prices *prices)
{
    const wp_network *network = (const wp_network *)space;
    const wp_point *nodes = network->nodes.items;
    wp_geojson_begin(writer);
    for (size_t i = 0; i < network->nodes.count; i++) {
        wp_geojson_begin_feature(writer, "Point");
        wp_write_point(writer, nodes[i]);
        wp_geojson_begin_properties(writer);
        wp_write_integer(wp_write_key(writer, "node"), (int64_t)i);
        wp_write(writer, "}}");
    }
    for (size_t i = 0; i < network->edges.count; i++) {
        wp_network_edge edge = network->edges.items[i];
        wp_geojson_begin_feature(writer, "LineString");
        wp_write_points(writer, &(wp_points){(wp_point[]){nodes[edge.from], nodes[edge.to]}, 2, 2});
        wp_geojson_begin_properties(writer);
        wp_write_integer(wp_write_key(writer, "from"), edge.from);
        wp_write_integer(wp_write_key(writer, "to"), edge.to);
        wp_write_real(wp_write_key(writer, "cost"), cost_of(network, prices, edge));
        wp_write(writer, "}}");
    }
    wp_write(writer, "]");
}
