/* A grid as the best-first loop sees it, all but the edges: nodes, estimates and paths. */
#pragma once

#include "grid/grid.h"
#include "search/best_first.h"

typedef struct wp_grid_graph {
    wp_graph graph;
    const wp_grid *grid;
    const wp_path_options *options;
    wp_layout layout;
    wp_cell goal;
    /* The estimate's price for each cell of the longer and of the shorter side of the way. */
    double long_rate;
    double short_rate;
} wp_grid_graph;

/* Its edges are then chosen from steps.h or jumps.h. */
void wp_grid_graph_init(wp_grid_graph *graph, const wp_grid *grid, const wp_search *search);
