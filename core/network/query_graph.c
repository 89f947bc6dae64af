#include "network/query_graph.h"

#include "base/assert.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"

enum {
    /* With up to this many targets, a path's end is joined to each by a ray, which unlike a
     * visibility search misses no line. */
    FEW_TARGETS = 8
};

bool wp_query_graph_takes_target(const wp_goals *goals, size_t target)
{
    return goals->range == 0 && !goals->flees && !goals->targets[target].is_terrain &&
           goals->targets[target].shape.kind == WP_SHAPE_POINT;
}

wp_status wp_query_graph_create(wp_query_graph *query, const wp_network *network,
                                const wp_movement *movement, const wp_goals *goals,
                                uint32_t component, wp_arena *arena)
{
    size_t end_count = movement->offmesh_links ? movement->offmesh_links->end_count : 0;
    size_t count = end_count + (goals ? goals->count : 0);
    wp_node first = (wp_node)network->nodes.count;
    *query = (wp_query_graph){network, &movement->prices, first, first + (wp_node)end_count,
                              first + (wp_node)count};
    if (count == 0) {
        return WP_OK;
    }
    wp_location *locations = wp_arena_allocate(arena, count, sizeof *locations);
    WP_TRY_ALLOC(locations);
    for (size_t i = 0; i < end_count; i++) {
        locations[i] = movement->offmesh_links->ends[i];
    }
    for (size_t i = 0; goals && i < goals->count; i++) {
        const double *numbers = goals->targets[i].shape.numbers;
        locations[end_count + i] =
            wp_query_graph_takes_target(goals, i)
                ? wp_navmesh_locate(network->space.ground, (wp_point){numbers[0], numbers[1]},
                                    component)
                : (wp_location){.ground = WP_GROUND_BLOCKED};
    }
    return wp_temp_nodes_create(&query->temp_nodes, wp_network_ground(network), locations, count,
                                arena);
}

bool wp_query_graph_sees(const wp_query_graph *query, wp_poly_point from, wp_poly_point to)
{
    const wp_navmesh *ground = wp_network_ground(query->network);
    wp_ray ray = {.from = from, .to = to.at};
    return wp_navmesh_cast(ground, &ray) && wp_navmesh_joins(ground, to, ray.polygon);
}

/* Appends the edge to a node, unless it is blocked. `lines` must have room for it. */
static void add_line(const wp_query_graph *query, wp_poly_point from, wp_node node,
                     wp_query_edges *lines)
{
    double cost = wp_network_line_cost(query->network, query->prices, from,
                                       wp_query_graph_poly_point(query, node));
    WP_ASSERT(lines->edges.count < lines->edges.capacity);
    lines->edges.items[lines->edges.count] = (wp_edge){node, cost};
    lines->edges.count += isfinite(cost) != 0;
    lines->work += query->prices->uniform && !query->network->whole ? 0 : 4;
}

/* Adds an edge to each node of the view, whose numbers count from `first`, up to node `end`. */
static wp_status add_view(const wp_query_graph *query, wp_poly_point from, wp_node first,
                          wp_node end, wp_query_edges *lines)
{
    const wp_keyed_list *seen = &lines->view.nodes;
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, seen->count));
    for (size_t i = 0; i < seen->count && first + seen->items[i].item < end; i++) {
        add_line(query, from, first + seen->items[i].item, lines);
    }
    lines->work += (int64_t)(lines->view.interval_count + seen->count) / 4;
    return WP_OK;
}

static wp_status join_temp_nodes(const wp_query_graph *query, wp_poly_point from, wp_node end,
                                 wp_query_edges *lines)
{
    if (query->temp_nodes.box_count == 0 || end == query->first_end) {
        return WP_OK;
    }
    WP_TRY(wp_temp_nodes_look(&query->temp_nodes, from, &lines->view));
    return add_view(query, from, query->first_end, end, lines);
}

static wp_status join_nodes(const wp_query_graph *query, wp_poly_point from, wp_query_edges *lines)
{
    lines->edges.count = 0;
    WP_TRY(wp_network_look(query->network, wp_network_point_on_mesh(query->network, from),
                           &lines->view));
    return add_view(query, from, 0, query->first_end, lines);
}

static wp_status list_edges(const wp_query_graph *query, wp_node node, wp_poly_point from,
                            wp_query_edges *lines)
{
    const wp_adjacency *adjacency = &query->network->adjacency;
    const wp_edge *listed = adjacency->edges + adjacency->starts[node];
    size_t count = adjacency->starts[node + 1] - adjacency->starts[node];
    lines->edges.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, count));
    lines->work += (int64_t)count / 8;
    if (!query->prices->uniform || query->network->whole) {
        for (size_t i = 0; i < count; i++) {
            add_line(query, from, listed[i].node, lines);
        }
        return WP_OK;
    }
    for (size_t i = 0; i < count; i++) {
        lines->edges.items[i] = (wp_edge){listed[i].node, listed[i].cost * query->prices->least};
    }
    lines->edges.count = count;
    return WP_OK;
}

wp_status wp_query_graph_expand(const wp_query_graph *query, wp_node node, wp_query_edges *lines)
{
    wp_poly_point from = wp_query_graph_poly_point(query, node);
    if (from.polygon == WP_NONE) {
        lines->edges.count = 0;
        return WP_OK;
    }
    if (node < query->first_end) {
        WP_TRY(list_edges(query, node, from, lines));
    } else {
        WP_TRY(join_nodes(query, from, lines));
    }
    return join_temp_nodes(query, from, query->node_count, lines);
}

wp_status wp_query_graph_join(const wp_query_graph *query, wp_poly_point place,
                              wp_query_edges *lines)
{
    bool has_few = query->node_count - query->first_target <= FEW_TARGETS;
    WP_TRY(join_nodes(query, place, lines));
    WP_TRY(join_temp_nodes(query, place, has_few ? query->first_target : query->node_count, lines));
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, FEW_TARGETS));
    for (wp_node node = query->first_target; has_few && node < query->node_count; node++) {
        if (query->temp_nodes.locations[node - query->first_end].ground == WP_GROUND_WALKABLE &&
            wp_query_graph_sees(query, place, wp_query_graph_poly_point(query, node))) {
            add_line(query, place, node, lines);
        }
    }
    return WP_OK;
}

void wp_query_edges_free(wp_query_edges *lines)
{
    WP_ARRAY_FREE(&lines->edges);
    wp_view_free(&lines->view);
}
