/* The classic searches, as orderings of the best-first loop. */
#include "search/best_first.h"

static wp_status start_astar(wp_search *search, wp_graph *graph)
{
    const wp_path_options *options = &search->options;
    double weight = options->heuristic == WP_HEURISTIC_ZERO ? 0 : options->weight;
    wp_ordering ordering = {.cost_weight = 1,
                            .estimate_weight = weight,
                            .is_optimal = weight == 0 || (graph->consistent && weight <= 1)};
    return wp_best_first_start(search, graph, ordering);
}

static wp_status start_dijkstra(wp_search *search, wp_graph *graph)
{
    return wp_best_first_start(search, graph, (wp_ordering){.cost_weight = 1, .is_optimal = true});
}

static wp_status start_breadth_first(wp_search *search, wp_graph *graph)
{
    bool is_optimal = graph->equal_edges && !search->options.movement.offmesh_links;
    return wp_best_first_start(search, graph,
                               (wp_ordering){.turn_weight = 1, .is_optimal = is_optimal});
}

static wp_status start_greedy(wp_search *search, wp_graph *graph)
{
    return wp_best_first_start(search, graph, (wp_ordering){.estimate_weight = 1});
}

const wp_algorithm_def wp_astar = {
    .runs_on = WP_RUNS_ANYWHERE, .guidance = WP_TAKES_WEIGHTED_HEURISTIC, .start = start_astar};
const wp_algorithm_def wp_dijkstra = {.runs_on = WP_RUNS_ANYWHERE, .start = start_dijkstra};
const wp_algorithm_def wp_breadth_first = {.runs_on = WP_RUNS_ANYWHERE,
                                           .start = start_breadth_first};
const wp_algorithm_def wp_greedy = {
    .runs_on = WP_RUNS_ANYWHERE, .guidance = WP_TAKES_HEURISTIC, .start = start_greedy};
