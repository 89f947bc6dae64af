#include "network/network.h"

#include "mesh/locate.h"
#include "mesh/ray.h"
#include "network/route.h"
#include "network/sight.h"

static wp_location locate_on_ground(const wp_space *space, wp_point point, uint32_t component)
{
    return wp_mesh_locate(space->ground, point, component);
}

static void find_nearest_on_ground(const wp_space *space, wp_point point, uint32_t component,
                                   wp_nearest *nearest)
{
    wp_mesh_nearest(space->ground, point, component, nearest);
}

wp_status wp_network_choose(const wp_space *space, const wp_path_options *options,
                            wp_algorithm *algorithm)
{
    (void)space;
    *algorithm = options->algorithm == WP_ALGORITHM_AUTO ? WP_ALGORITHM_ASTAR : options->algorithm;
    return WP_OK;
}

static void destroy(wp_space *space)
{
    wp_network *network = (wp_network *)space;
    WP_ARRAY_FREE(&network->nodes);
    WP_ARRAY_FREE(&network->edges);
    wp_free(network->adjacency.starts);
    wp_free(network->adjacency.edges);
    WP_ARRAY_FREE(&network->places);
    wp_free(network->first_members);
    WP_ARRAY_FREE(&network->members);
    wp_free(network->anchors);
    wp_space_release(&network->mesh->space);
}

wp_network *wp_network_create(wp_mesh *mesh)
{
    static const wp_space_methods methods = {.locate = locate_on_ground,
                                             .nearest = find_nearest_on_ground,
                                             .choose = wp_network_choose,
                                             .start = wp_network_start,
                                             .destroy = destroy,
                                             .nearest_node = wp_network_nearest_in_sight};
    wp_network *network = wp_space_create(sizeof *network, &methods);
    if (network) {
        network->space.ground = wp_space_retain(&mesh->space);
        network->mesh = mesh;
    }
    return network;
}

static wp_status list_edges(wp_network *network)
{
    const wp_network_edges *edges = &network->edges;
    size_t node_count = network->nodes.count;
    /* Each node's count is kept two places on, and then its next free place one on, so that in the
     * end each start is where it belongs. */
    uint32_t *starts = network->adjacency.starts =
        wp_allocate_zeroed(node_count + 2, sizeof *starts);
    wp_edge *listed = network->adjacency.edges = wp_allocate(2 * edges->count, sizeof *listed);
    WP_NEED(starts && listed);
    for (size_t i = 0; i < edges->count; i++) {
        starts[edges->items[i].from + 2]++;
        starts[edges->items[i].to + 2]++;
    }
    for (size_t node = 0; node < node_count; node++) {
        size_t degree = starts[node + 2];
        network->max_degree = degree > network->max_degree ? degree : network->max_degree;
        starts[node + 2] += starts[node + 1];
    }
    for (size_t i = 0; i < edges->count; i++) {
        wp_network_edge edge = edges->items[i];
        listed[starts[edge.from + 1]++] = (wp_edge){edge.to, edge.cost};
        listed[starts[edge.to + 1]++] = (wp_edge){edge.from, edge.cost};
    }
    wp_shared_add_bytes(network, wp_memory_size(starts) + wp_memory_size(listed));
    return WP_OK;
}

wp_status wp_network_complete(wp_network *network)
{
    wp_shared_add_bytes(network, WP_ARRAY_BYTES(&network->nodes) + WP_ARRAY_BYTES(&network->edges) +
                                     WP_ARRAY_BYTES(&network->places) +
                                     WP_ARRAY_BYTES(&network->members));
    network->space.component_count = network->mesh->space.component_count;
    return list_edges(network);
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
