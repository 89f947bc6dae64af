/* A path's ends are two more nodes, each joined to all those in clear line of it, and to each other
 * if they are. */
#include "network/route.h"

#include <stdlib.h>

#include "mesh/pinch.h"
#include "mesh/waypoints.h"
#include "network/sight.h"
#include "search/estimate.h"

typedef struct join {
    uint32_t *nodes; /* in order */
    size_t count;
} join;

typedef struct route {
    wp_graph graph;
    const wp_network *network;
    wp_search *search;
    double rate; /* of the estimate */
    join start_join;
    join goal_join;
    bool ends_see_each_other;
} route;

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return node < r->network->nodes.count ? r->network->nodes.items[node]
           : node == graph->start         ? r->search->start.point
                                          : r->search->goal.point;
}

static size_t list_neighbours(wp_graph *graph, wp_node node, wp_edge *edges)
{
    const wp_adjacency *adjacency = &((const route *)graph)->network->adjacency;
    size_t count = adjacency->starts[node + 1] - adjacency->starts[node];
    for (size_t i = 0; i < count; i++) {
        edges[i] = adjacency->edges[adjacency->starts[node] + i];
    }
    graph->extra_work += (int64_t)count / 8;
    return count;
}

static wp_place place_of(const route *r, wp_node node)
{
    return node < r->graph.start
               ? wp_network_place(r->network, node)
               : wp_place_of(node == r->graph.start ? &r->search->start : &r->search->goal);
}

/* From the same spots as the edges' costs, or it could exceed them by the lattice's rounding. */
static double estimate(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return r->rate * wp_estimate(r->search->options.heuristic, wp_spot_point(place_of(r, node).at),
                                 wp_spot_point(r->search->goal.spot));
}

static int compare_nodes(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    const route *r = (const route *)graph;
    const wp_prices *prices = &r->search->options.movement.prices;
    bool is_start = node == graph->start;
    size_t listed = is_start ? 0 : list_neighbours(graph, node, edges);
    size_t count = listed;
    for (size_t i = 0; is_start && i < r->start_join.count; i++) {
        edges[count++].node = r->start_join.nodes[i];
    }
    if (is_start ? r->ends_see_each_other
                 : bsearch(&node, r->goal_join.nodes, r->goal_join.count, sizeof node,
                           compare_nodes) != NULL) {
        edges[count++].node = graph->goal;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        edges[i].cost = i < listed && prices->uniform && !r->network->whole
                            ? edges[i].cost * prices->least
                            : wp_network_line_cost(r->network, prices, place_of(r, node),
                                                   place_of(r, edges[i].node));
        edges[kept] = edges[i];
        kept += isfinite(edges[i].cost) != 0;
    }
    graph->extra_work += prices->uniform ? 0 : 4 * (int64_t)count;
    return kept;
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    (void)path; /* it is the search's */
    const route *r = (const route *)graph;
    wp_spots *spots = &r->search->spots;
    spots->count = 0;
    for (size_t i = 0; i < count; i++) {
        WP_NEED(WP_PUSH(spots, place_of(r, chain[i]).at));
    }
    return wp_mesh_finish_path(wp_network_ground(r->network), r->search, &r->search->start,
                               &r->search->goal, false);
}

static wp_status join_end(route *r, wp_node end, wp_view *view, join *result)
{
    WP_TRY(wp_network_look(r->network, wp_network_own_place(r->network, place_of(r, end)), view));
    *result = (join){wp_arena_allocate(&r->search->arena, view->nodes.count, sizeof(uint32_t)),
                     view->nodes.count};
    for (size_t i = 0; result->nodes && i < result->count; i++) {
        result->nodes[i] = view->nodes.items[i].item;
    }
    return result->nodes ? WP_OK : WP_NO_MEMORY;
}

static wp_status join_ends(route *r)
{
    wp_graph *graph = &r->graph;
    wp_mesh_face_ends(wp_network_ground(r->network), r->search);
    wp_view view = {0};
    wp_status status = join_end(r, graph->start, &view, &r->start_join);
    if (status == WP_OK) {
        status = join_end(r, graph->goal, &view, &r->goal_join);
    }
    wp_view_free(&view);
    wp_ray ray = {.from = place_of(r, graph->start), .to = r->search->goal.spot};
    r->ends_see_each_other =
        wp_mesh_cast(wp_network_ground(r->network), &ray) &&
        wp_mesh_joins(wp_network_ground(r->network), place_of(r, graph->goal), ray.polygon);
    graph->max_degree += r->start_join.count + 1;
    return status;
}

wp_status wp_network_start(const wp_space *space, wp_search *search)
{
    const wp_network *network = (const wp_network *)space;
    const wp_path_options *options = &search->options;
    route *r = wp_arena_allocate(&search->arena, 1, sizeof *r);
    WP_NEED(r);
    *r = (route){
        .graph = {.expand = expand,
                  .estimate = estimate,
                  .point_of = point_of,
                  .refine = refine,
                  .node_count = network->nodes.count + 2,
                  .max_degree = network->max_degree,
                  .start = (wp_node)network->nodes.count,
                  .goal = (wp_node)network->nodes.count + 1,
                  .consistent = wp_estimate_is_consistent(options->heuristic),
                  .approximate = options->smooth},
        .network = network,
        .search = search,
        .rate = options->movement.prices.least * network->mesh->lattice.step,
    };
    WP_TRY(join_ends(r));
    WP_TRY(wp_best_first_start(search, &r->graph));
    /* Over priced regions, the network's cheapest way can be far from the map's. */
    search->optimal &= options->movement.prices.uniform;
    return WP_OK;
}
