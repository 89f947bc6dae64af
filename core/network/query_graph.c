#include "network/query_graph.h"

#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"

enum {
    /* Up to so many, a path's end is joined to them by rays, which miss no line. */
    FEW_TARGETS = 8
};

bool wp_query_graph_takes_target(const wp_goals *goals, size_t target)
{
    return goals->range == 0 && !goals->flees && !goals->targets[target].is_terrain &&
           goals->targets[target].shape.kind == WP_SHAPE_POINT;
}

wp_status wp_query_graph_create(wp_query_graph *web, const wp_network *network,
                                const wp_movement *movement, const wp_goals *goals,
                                uint32_t component, wp_arena *arena)
{
    size_t end_count = movement->offmesh_links ? movement->offmesh_links->end_count : 0;
    size_t count = end_count + (goals ? goals->count : 0);
    wp_node first = (wp_node)network->nodes.count;
    *web = (wp_query_graph){network, &movement->prices, first, first + (wp_node)end_count,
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
    return wp_temp_nodes_create(&web->pins, wp_network_ground(network), locations, count, arena);
}

bool wp_query_graph_sees(const wp_query_graph *web, wp_poly_point from, wp_poly_point to)
{
    const wp_navmesh *ground = wp_network_ground(web->network);
    wp_ray ray = {.from = from, .to = to.at};
    return wp_navmesh_cast(ground, &ray) && wp_navmesh_joins(ground, to, ray.polygon);
}

/* There must be room for it. */
static void add_line(const wp_query_graph *web, wp_poly_point from, wp_node node, wp_lines *lines)
{
    double cost =
        wp_network_line_cost(web->network, web->prices, from, wp_query_graph_place(web, node));
    lines->edges.items[lines->edges.count] = (wp_edge){node, cost};
    lines->edges.count += isfinite(cost) != 0;
    lines->work += web->prices->uniform && !web->network->whole ? 0 : 4;
}

/* Adds a line to each node of the view, counted from `first`, that comes before `end`. */
static wp_status add_view(const wp_query_graph *web, wp_poly_point from, wp_node first, wp_node end,
                          wp_lines *lines)
{
    const wp_keyed_list *seen = &lines->view.nodes;
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, seen->count));
    for (size_t i = 0; i < seen->count && first + seen->items[i].item < end; i++) {
        add_line(web, from, first + seen->items[i].item, lines);
    }
    lines->work += (int64_t)(lines->view.cone_count + seen->count) / 4;
    return WP_OK;
}

static wp_status join_pins(const wp_query_graph *web, wp_poly_point from, wp_node end,
                           wp_lines *lines)
{
    if (web->pins.box_count == 0 || end == web->first_end) {
        return WP_OK;
    }
    WP_TRY(wp_temp_nodes_look(&web->pins, from, &lines->view));
    return add_view(web, from, web->first_end, end, lines);
}

static wp_status join_nodes(const wp_query_graph *web, wp_poly_point from, wp_lines *lines)
{
    lines->edges.count = 0;
    WP_TRY(wp_network_look(web->network, wp_network_own_place(web->network, from), &lines->view));
    return add_view(web, from, 0, web->first_end, lines);
}

static wp_status list_edges(const wp_query_graph *web, wp_node node, wp_poly_point from,
                            wp_lines *lines)
{
    const wp_adjacency *adjacency = &web->network->adjacency;
    const wp_edge *listed = adjacency->edges + adjacency->starts[node];
    size_t count = adjacency->starts[node + 1] - adjacency->starts[node];
    lines->edges.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, count));
    lines->work += (int64_t)count / 8;
    if (!web->prices->uniform || web->network->whole) {
        for (size_t i = 0; i < count; i++) {
            add_line(web, from, listed[i].node, lines);
        }
        return WP_OK;
    }
    for (size_t i = 0; i < count; i++) {
        lines->edges.items[i] = (wp_edge){listed[i].node, listed[i].cost * web->prices->least};
    }
    lines->edges.count = count;
    return WP_OK;
}

wp_status wp_query_graph_expand(const wp_query_graph *web, wp_node node, wp_lines *lines)
{
    wp_poly_point from = wp_query_graph_place(web, node);
    if (from.polygon == WP_NONE) {
        lines->edges.count = 0;
        return WP_OK;
    }
    WP_TRY(node < web->first_end ? list_edges(web, node, from, lines)
                                 : join_nodes(web, from, lines));
    return join_pins(web, from, web->node_count, lines);
}

wp_status wp_query_graph_join(const wp_query_graph *web, wp_poly_point place, wp_lines *lines)
{
    bool has_few = web->node_count - web->first_target <= FEW_TARGETS;
    WP_TRY(join_nodes(web, place, lines));
    WP_TRY(join_pins(web, place, has_few ? web->first_target : web->node_count, lines));
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, FEW_TARGETS));
    for (wp_node node = web->first_target; has_few && node < web->node_count; node++) {
        if (web->pins.locations[node - web->first_end].ground == WP_GROUND_WALKABLE &&
            wp_query_graph_sees(web, place, wp_query_graph_place(web, node))) {
            add_line(web, place, node, lines);
        }
    }
    return WP_OK;
}

void wp_lines_free(wp_lines *lines)
{
    WP_ARRAY_FREE(&lines->edges);
    wp_view_free(&lines->view);
}
