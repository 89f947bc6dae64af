/* Two walkers that need nothing of a graph but its edges. */
#include "walkers/graph_walk.h"

static double distance_to_goal(const wp_graph_walk *own, wp_node node)
{
    const wp_graph *graph = own->graph;
    return graph->is_goal ? graph->shortfall(graph, node)
                          : wp_space_distance(own->search->space, graph->point_of(graph, node),
                                              wp_walk_aim(own->search));
}

/* Any of the first `count` edges. */
static const wp_edge *any_of(wp_graph_walk *own, size_t count)
{
    return &own->edges[wp_random_below(&own->random, (uint32_t)count)];
}

static const wp_edge *choose_any(wp_graph_walk *own)
{
    return any_of(own, own->edge_count);
}

static const wp_edge *choose_nearer(wp_graph_walk *own)
{
    double distance = distance_to_goal(own, own->node);
    size_t count = 0;
    for (size_t i = 0; i < own->edge_count; i++) {
        if (distance_to_goal(own, own->edges[i].node) < distance) {
            own->edges[count++] = own->edges[i];
        }
    }
    if (count > 0) {
        return any_of(own, count);
    }
    return wp_random_fraction(&own->random) < own->search->options.walk.escape ? choose_any(own)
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
