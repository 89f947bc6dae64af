/* A grid as the best-first loop sees it: its nodes, estimates and paths. The edges come from
 * steps.h or jps.h. */
#pragma once

#include "grid/move_model.h"
#include "grid/query/targets.h"

typedef struct wp_grid_graph {
    wp_graph graph;
    const wp_grid *grid;
    const wp_path_options *options;
    wp_move_model move_model;
    wp_metric heuristic;
    wp_cell goal;             /* off the map, if there are targets */
    wp_grid_targets *targets; /* may be NULL */
    /* With targets, the estimate falls by this for each unit of range. When fleeing, it rises. */
    double range_rate;
    /* For jps.c: the cells besides `goal` that must be nodes, by rows and by columns. */
    uint32_t *marks[2];
    size_t mark_count;
} wp_grid_graph;

/* The caller then chooses the graph's edges. If `goals` is not NULL, the graph leads to them,
 * and its targets must be gathered before it is searched. */
wp_status wp_grid_graph_init(wp_grid_graph *graph, const wp_grid *grid, wp_search *search,
                             const wp_goals *goals);

/* Charges the extra work that the move model and the targets have done since the last call. */
static inline void wp_grid_graph_count_work(wp_grid_graph *graph)
{
    graph->graph.extra_work += graph->move_model.work;
    graph->move_model.work = 0;
    if (graph->targets) {
        graph->graph.extra_work += graph->targets->work;
        graph->targets->work = 0;
    }
}
