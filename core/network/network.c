#include "network/network.h"

#include "base/sets.h"
#include "mesh/locate.h"
#include "mesh/ray.h"
#include "network/route.h"
#include "network/sight.h"

static wp_location node_location(const wp_network *network, uint32_t node)
{
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = network->nodes.items[node],
                         .component = network->components[node],
                         .index = node};
}

typedef struct finding {
    wp_point point;
    const wp_network *network;
    uint32_t component;
    wp_nearest *nearest;
} finding;

/* The node with the least index is kept first, so that it wins a tie. */
static double offer_node(void *context, uint32_t node, double limit)
{
    finding *find = context;
    wp_nearest *nearest = find->nearest;
    wp_location found = node_location(find->network, node);
    if (find->component != WP_ANY_COMPONENT && find->component != found.component) {
        return limit;
    }
    double distance = wp_distance(find->point, found.point);
    if (nearest->count > 0 && distance == nearest->distance && node < nearest->ties[0].index) {
        wp_location first = nearest->ties[0];
        nearest->ties[0] = found;
        found = first;
    }
    wp_nearest_offer(nearest, &found, distance, 0);
    return nearest->distance * nearest->distance * (1 + 1e-12);
}

static void find_nearest_node(const wp_space *space, wp_point point, uint32_t component,
                              wp_nearest *nearest)
{
    const wp_network *network = (const wp_network *)space;
    finding find = {point, network, component, nearest};
    wp_box_tree_search(&network->node_tree, nearest->distance * nearest->distance * (1 + 1e-12),
                       wp_measure_from_point, offer_node, &find);
}

static wp_location locate_node(const wp_space *space, wp_point point, uint32_t component)
{
    (void)component;
    wp_nearest nearest = {.distance = 0};
    find_nearest_node(space, point, WP_ANY_COMPONENT, &nearest);
    if (nearest.count > 0) {
        return nearest.ties[0];
    }
    bool is_outside = wp_box_distance_squared(&((const wp_network *)space)->bounds, point) > 0;
    return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
}

static wp_location locate_on_ground(const wp_space *space, wp_point point, uint32_t component)
{
    return wp_mesh_locate(space->ground, point, component);
}

static void find_nearest_on_ground(const wp_space *space, wp_point point, uint32_t component,
                                   wp_nearest *nearest)
{
    wp_mesh_nearest(space->ground, point, component, nearest);
}

static wp_status choose(const wp_path_options *options, wp_algorithm *algorithm)
{
    *algorithm = options->algorithm == WP_ALGORITHM_AUTO ? WP_ALGORITHM_ASTAR : options->algorithm;
    return WP_OK;
}

static void destroy(wp_space *space)
{
    wp_network *network = (wp_network *)space;
    WP_ARRAY_FREE(&network->nodes);
    WP_ARRAY_FREE(&network->edges);
    for (size_t i = 0; i < WP_COUNT(network->adjacency); i++) {
        wp_free(network->adjacency[i].starts);
        wp_free(network->adjacency[i].edges);
    }
    wp_box_tree_free(&network->node_tree);
    wp_free(network->components);
    wp_free(network->component_sizes);
    WP_ARRAY_FREE(&network->places);
    wp_free(network->first_members);
    WP_ARRAY_FREE(&network->members);
    wp_free(network->anchors);
    wp_space_release(network->mesh ? &network->mesh->space : NULL);
}

wp_network *wp_network_create(wp_mesh *mesh)
{
    static const wp_space_methods of_graph = {.locate = locate_node,
                                              .nearest = find_nearest_node,
                                              .choose = choose,
                                              .start = wp_network_start,
                                              .destroy = destroy};
    static const wp_space_methods over_mesh = {.locate = locate_on_ground,
                                               .nearest = find_nearest_on_ground,
                                               .choose = choose,
                                               .start = wp_network_start,
                                               .destroy = destroy,
                                               .nearest_node = wp_network_nearest_in_sight};
    wp_network *network = wp_space_create(sizeof *network, mesh ? &over_mesh : &of_graph);
    if (network && mesh) {
        network->space.ground = wp_space_retain(&mesh->space);
        network->mesh = mesh;
    }
    return network;
}

/* Squeezes out all but the cheapest of each node's edges to one other. `places` has room for a
 * number for each node. */
static void keep_cheapest(wp_network *network, wp_adjacency *adjacency, uint32_t *places)
{
    uint32_t kept = 0;
    for (size_t node = 0; node < network->nodes.count; node++) {
        uint32_t first = kept;
        for (uint32_t i = adjacency->starts[node]; i < adjacency->starts[node + 1]; i++) {
            wp_edge edge = adjacency->edges[i];
            uint32_t *place = &places[edge.node];
            if (*place >= first && *place < kept && adjacency->edges[*place].node == edge.node) {
                adjacency->edges[*place].cost = wp_min(adjacency->edges[*place].cost, edge.cost);
            } else {
                *place = kept;
                adjacency->edges[kept++] = edge;
            }
        }
        adjacency->starts[node] = first;
        network->max_degree =
            kept - first > network->max_degree ? kept - first : network->max_degree;
    }
    adjacency->starts[network->nodes.count] = kept;
}

static wp_status list_edges(wp_network *network, wp_direction direction)
{
    size_t node_count = network->nodes.count;
    size_t ways = network->is_directed ? 1 : 2;
    size_t count = network->edges.count * ways;
    wp_adjacency *adjacency = &network->adjacency[direction];
    adjacency->starts = wp_allocate_zeroed(node_count + 2, sizeof(uint32_t));
    adjacency->edges = wp_allocate_zeroed(count, sizeof(wp_edge));
    uint32_t *places = wp_allocate_zeroed(node_count, sizeof *places);
    bool has_memory = adjacency->starts && adjacency->edges && places;
    /* The first pass counts each node's edges, and the second puts them in place. */
    for (int pass = 0; has_memory && pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            wp_network_edge edge = network->edges.items[i / ways];
            bool is_reversed = direction == WP_BACKWARD || i % ways == 1;
            uint32_t from = is_reversed ? edge.to : edge.from;
            if (pass == 0) {
                adjacency->starts[from + 2]++;
            } else {
                adjacency->edges[adjacency->starts[from + 1]++] =
                    (wp_edge){is_reversed ? edge.from : edge.to, edge.cost};
            }
        }
        for (size_t node = 0; pass == 0 && node < node_count; node++) {
            adjacency->starts[node + 2] += adjacency->starts[node + 1];
        }
    }
    if (has_memory) {
        keep_cheapest(network, adjacency, places);
    }
    wp_free(places);
    wp_shared_add_bytes(network, node_count * sizeof(uint32_t) + count * sizeof(wp_edge));
    return has_memory ? WP_OK : WP_NO_MEMORY;
}

static wp_status find_components(wp_network *network)
{
    size_t count = network->nodes.count;
    uint32_t *components = network->components = wp_allocate(count, sizeof *components);
    WP_NEED(components);
    for (uint32_t i = 0; i < count; i++) {
        components[i] = i;
    }
    for (size_t i = 0; i < network->edges.count; i++) {
        wp_sets_join(components, network->edges.items[i].from, network->edges.items[i].to);
    }
    network->space.component_count = wp_sets_number(components, count);
    double *sizes = wp_allocate_zeroed(network->space.component_count, sizeof *sizes);
    network->space.component_sizes = network->component_sizes = sizes;
    WP_NEED(sizes);
    for (size_t i = 0; i < count; i++) {
        sizes[components[i]]++;
    }
    uint32_t *places = wp_sort_descending(sizes, network->space.component_count);
    WP_NEED(places);
    for (size_t i = 0; i < count; i++) {
        components[i] = places[components[i]];
    }
    wp_free(places);
    return WP_OK;
}

static wp_box node_box(const void *nodes, size_t node)
{
    return wp_box_of((const wp_point *)nodes + node, 1);
}

wp_status wp_network_complete(wp_network *network)
{
    const wp_points *nodes = &network->nodes;
    WP_TRY(list_edges(network, WP_FORWARD));
    if (network->is_directed) {
        WP_TRY(list_edges(network, WP_BACKWARD));
    }
    wp_shared_add_bytes(network, WP_ARRAY_BYTES(nodes) + WP_ARRAY_BYTES(&network->edges) +
                                     WP_ARRAY_BYTES(&network->places) +
                                     WP_ARRAY_BYTES(&network->members));
    if (network->mesh) {
        network->space.component_count = network->mesh->space.component_count;
        return WP_OK;
    }
    double rate = INFINITY;
    for (size_t i = 0; i < network->edges.count; i++) {
        wp_network_edge edge = network->edges.items[i];
        double length = wp_distance(nodes->items[edge.from], nodes->items[edge.to]);
        rate = length > 0 ? wp_min(rate, edge.cost / length) : rate;
    }
    network->least_rate = isfinite(rate) ? rate : 0;
    network->bounds = nodes->count > 0 ? wp_box_of(nodes->items, nodes->count) : (wp_box){0};
    WP_TRY(wp_box_tree_create(&network->node_tree, nodes->count, node_box, nodes->items));
    wp_shared_add_bytes(network, wp_box_tree_held_bytes(&network->node_tree));
    return find_components(network);
}

double wp_network_line_cost(const wp_network *network, const wp_prices *prices, wp_place from,
                            wp_spot to)
{
    wp_ray ray = {.from = from, .to = to, .prices = prices->of_terrain};
    if (prices->uniform) {
        ray.cost = wp_way_length(wp_way(from.at, to)) * prices->least;
    } else {
        wp_mesh_cast(network->mesh, &ray);
    }
    return wp_lattice_length(&network->mesh->lattice, ray.cost);
}
