/* Putting the nodes and edges of a new graph into pages. */
#pragma once

#include "graph/node_graph.h"

/* It also sets the graph's counts and extremes. */
wp_status wp_build_pages(wp_node_graph *graph, const wp_points *nodes,
                         const wp_network_edges *edges);
