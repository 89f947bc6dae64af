#include <stdlib.h>

#include "harness.h"
#include "mesh_world.h"
#include "searching.h"

/* Bellman and Ford. The caller frees the costs. */
static double *least_costs(const wp_network *network, uint32_t from)
{
    double *costs = calloc(network->nodes.count + 1, sizeof *costs);
    for (size_t i = 0; i < network->nodes.count; i++) {
        costs[i] = i == from ? 0 : INFINITY;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < 2 * network->edges.count; i++) {
            wp_network_edge edge = network->edges.items[i / 2];
            uint32_t a = i % 2 == 0 ? edge.from : edge.to;
            uint32_t b = edge.from + edge.to - a;
            has_changed |= costs[a] + edge.cost < costs[b];
            costs[b] = wp_min(costs[b], costs[a] + edge.cost);
        }
    }
    return costs;
}

static wp_network *derive(const mesh_world *world, wp_space *mesh, wp_network_rules rules)
{
    wp_space *space = NULL;
    HOLDS(world, wp_network_derive(&space, mesh, &rules, &unlimited) == WP_OK);
    return (wp_network *)space;
}

static void check_network(mesh_world *world, const wp_network *network, double radius)
{
    for (size_t i = 0; i < network->edges.count; i++) {
        wp_point a = from_map(world, network->nodes.items[network->edges.items[i].from]);
        wp_point b = from_map(world, network->nodes.items[network->edges.items[i].to]);
        HOLDS(world, radius > 0 ? plane_clearance(&world->plane, a, b) > radius - world->tolerance
                                : plane_is_clear(&world->plane, a, b));
    }
    const wp_polygon *polygons = network->mesh->polygons.items;
    double *costs = least_costs(network, 0);
    for (size_t i = 0; i < network->nodes.count; i++) {
        HOLDS(world,
              !isinf(costs[i]) == (polygons[network->poly_points.items[i].polygon].component ==
                                   polygons[network->poly_points.items[0].polygon].component));
    }
    free(costs);
}

TEST(every_kind_of_network_is_clear_and_connects_what_the_mesh_does)
{
    wp_search *search = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < test_rounds(630); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        double radius = seed % 7 < 3 ? 0.4 : 0;
        wp_space *mesh = mesh_world_build(world, radius);
        wp_network_rules rules = {1 + (unsigned)(seed / 3 % 15), (wp_edge_rule)(seed % 3),
                                  seed % 11, seed};
        wp_network *network = derive(world, mesh, rules);
        check_network(world, network, radius);
        wp_point from;
        wp_point to;
        for (int i = 0; i < 4 && mesh_world_free_point(world, 0.5, &from) &&
                        mesh_world_free_point(world, 0.5, &to);
             i++) {
            world->options.smooth = i % 2;
            double shortest = mesh_world_search(world, search, mesh, from, to, radius);
            double length = mesh_world_search(world, search, &network->space, from, to, radius);
            HOLDS(world, isinf(length) == isinf(shortest) && length >= shortest - 1e-5);
        }
        wp_space_release(&network->space);
        wp_space_release(mesh);
        mesh_world_destroy(world);
    }
    search_destroy(search);
}

static void check_all_clear_lines_are_edges(const mesh_world *world, const wp_network *network)
{
    const wp_adjacency *adjacency = &network->adjacency;
    wp_point first = from_map(world, network->nodes.items[0]);
    for (uint32_t node = 1; node < network->nodes.count; node++) {
        bool is_joined = false;
        for (uint32_t i = adjacency->starts[0]; i < adjacency->starts[1]; i++) {
            is_joined |= adjacency->edges[i].node == node;
        }
        wp_point other = from_map(world, network->nodes.items[node]);
        HOLDS(world, is_joined || plane_clearance(&world->plane, first, other) < 1e-6);
    }
}

TEST(visible_has_every_clear_line_and_sparse_nearly_as_short_ways_with_far_fewer)
{
    size_t edge_counts[2] = {0, 0};
    for (uint64_t seed = 0; seed < test_rounds(100); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        wp_space *mesh = mesh_world_build(world, 0);
        unsigned nodes = WP_NODES_PORTALS | WP_NODES_SAMPLES;
        wp_network *visible = derive(world, mesh, (wp_network_rules){nodes, WP_EDGES_VISIBLE, 30});
        wp_network *sparse = derive(world, mesh, (wp_network_rules){nodes, WP_EDGES_SPARSE, 30});
        check_all_clear_lines_are_edges(world, visible);
        for (uint32_t from = 0; from < visible->nodes.count; from += 7) {
            double *best = least_costs(visible, from);
            double *thinned = least_costs(sparse, from);
            for (size_t i = 0; i < visible->nodes.count; i++) {
                HOLDS(world, thinned[i] <= 1.5 * best[i] * (1 + 1e-12));
            }
            free(best);
            free(thinned);
        }
        edge_counts[0] += visible->edges.count;
        edge_counts[1] += sparse->edges.count;
        wp_space_release(&visible->space);
        wp_space_release(&sparse->space);
        wp_space_release(mesh);
        mesh_world_destroy(world);
    }
    ck_assert_uint_lt(edge_counts[1], edge_counts[0] / 4);
}
