#include "formats/dumps/network.h"

#include "formats/dumps/geojson.h"
#include "graph/node_graph.h"

/* Reads either kind of space: one of `network` and `graph` is set. */
typedef struct source {
    const wp_network *network;
    const wp_prices *prices;
    const wp_node_graph *graph;
    size_t span;
    wp_edge_cursor cursor;
} source;

static source source_of(const wp_space *space, const wp_prices *prices)
{
    const wp_network *network = (const wp_network *)space;
    const wp_node_graph *graph = (const wp_node_graph *)space;
    return space->ground == space ? (source){.graph = graph, .span = graph->span}
                                  : (source){network, prices, .span = network->nodes.count};
}

/* A node's point. Its x is NAN if the node has been removed. */
static wp_point point_of(const source *from, size_t node)
{
    return from->graph ? wp_node_point(&from->graph->pages, node)
                       : from->network->nodes.items[node];
}

/* Moves the cursor on. False after the last. */
static bool next_edge(source *from)
{
    if (from->graph) {
        return wp_node_graph_next_edge(from->graph, &from->cursor);
    }
    const wp_network *network = from->network;
    if (from->cursor.next_place == network->edges.count) {
        return false;
    }
    wp_network_edge *edge = &from->cursor.edge;
    *edge = network->edges.items[from->cursor.next_place++];
    edge->cost =
        wp_network_line_cost(network, from->prices, wp_network_poly_point(network, edge->from),
                             wp_network_poly_point(network, edge->to));
    return true;
}

/* If `is_lean`, an edge has no cost where that is its length. */
static void write_lists(wp_writer *writer, source from, bool is_lean)
{
    wp_write(wp_write_key(writer, "nodes"), "[");
    for (size_t i = 0; i < from.span; i++) {
        wp_point point = point_of(&from, i);
        wp_write_separator(writer);
        wp_write_point_or_null(writer, isnan(point.x) ? NULL : &point);
    }
    wp_write(writer, "]");
    wp_write(wp_write_key(writer, "edges"), "[");
    while (next_edge(&from)) {
        wp_network_edge edge = from.cursor.edge;
        wp_write_separator(writer);
        bool is_implied = is_lean && edge.cost == wp_distance(point_of(&from, edge.from),
                                                              point_of(&from, edge.to));
        wp_write_numbers(writer, (double[]){edge.from, edge.to, edge.cost}, is_implied ? 2 : 3);
    }
    wp_write(writer, "]");
    wp_write_flag(wp_write_key(writer, "directed"), from.graph && from.graph->is_directed);
}

void wp_write_network(wp_writer *writer, const wp_space *space, const wp_prices *prices)
{
    write_lists(writer, source_of(space, prices), false);
}

void wp_write_lean_graph(wp_writer *writer, const wp_space *graph)
{
    write_lists(writer, source_of(graph, NULL), true);
}

void wp_write_network_geojson(wp_writer *writer, const wp_space *space, const wp_prices *prices)
{
    source from = source_of(space, prices);
    wp_geojson_begin(writer);
    for (size_t i = 0; i < from.span; i++) {
        if (!isnan(point_of(&from, i).x)) {
            wp_geojson_begin_feature(writer, "Point");
            wp_write_point(writer, point_of(&from, i));
            wp_geojson_begin_properties(writer);
            wp_write_integer(wp_write_key(writer, "node"), (int64_t)i);
            wp_write(writer, "}}");
        }
    }
    while (next_edge(&from)) {
        wp_network_edge edge = from.cursor.edge;
        wp_point ends[] = {point_of(&from, edge.from), point_of(&from, edge.to)};
        wp_geojson_begin_feature(writer, "LineString");
        wp_write_points(writer, &(wp_points){ends, 2, 2});
        wp_geojson_begin_properties(writer);
        wp_write_integer(wp_write_key(writer, "from"), edge.from);
        wp_write_integer(wp_write_key(writer, "to"), edge.to);
        wp_write_real(wp_write_key(writer, "cost"), edge.cost);
        wp_write(writer, "}}");
    }
    wp_write(writer, "]");
}
