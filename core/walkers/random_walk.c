/* The random walk and the biased walk, which need nothing of a graph but its edges. */
#include "walkers/graph_walk.h"

static double distance_to_goal(const wp_graph_walk *walker, wp_node node)
{
    const wp_graph *graph = walker->graph;
    return graph->is_goal ? graph->shortfall(graph, node)
                          : wp_space_distance(walker->search->space, graph->point_of(graph, node),
                                              wp_walk_aim(walker->search));
}

/* A random one of the first `count` edges. */
static const wp_edge *random_edge(wp_graph_walk *walker, size_t count)
{
    return &walker->edges[wp_random_below(&walker->random, (uint32_t)count)];
}

static const wp_edge *choose_any(wp_graph_walk *walker)
{
    return random_edge(walker, walker->edge_count);
}

static const wp_edge *choose_nearer(wp_graph_walk *walker)
{
    double distance = distance_to_goal(walker, walker->node);
    size_t count = 0;
    for (size_t i = 0; i < walker->edge_count; i++) {
        if (distance_to_goal(walker, walker->edges[i].node) < distance) {
            walker->edges[count++] = walker->edges[i];
        }
    }
    if (count > 0) {
        return random_edge(walker, count);
    }
    return wp_random_fraction(&walker->random) < walker->search->options.walk.escape
               ? choose_any(walker)
               : NULL;
}

static wp_status start_random(wp_search *search, wp_graph *graph)
{
    return wp_graph_walk_start(search, &(wp_walk_plan){graph, choose_any, .takes_links = true});
}

static wp_status start_biased(wp_search *search, wp_graph *graph)
{
    return wp_graph_walk_start(search, &(wp_walk_plan){graph, choose_nearer, .takes_links = true});
}

const wp_algorithm_def wp_random_walk = {.runs_on = WP_RUNS_ON_GRIDS | WP_RUNS_ON_NETWORKS,
                                         .is_walker = true,
                                         .is_random = true,
                                         .start = start_random};
const wp_algorithm_def wp_biased_walk = {.runs_on = WP_RUNS_ON_GRIDS | WP_RUNS_ON_NETWORKS,
                                         .is_walker = true,
                                         .is_random = true,
                                         .start = start_biased};
