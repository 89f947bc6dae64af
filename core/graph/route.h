/* An uploaded graph as the best-first loop and floods see it. */
#pragma once

#include "graph/node_graph.h"

/* The graph of a search, in its arena, without links. NULL when memory runs out. */
wp_graph *wp_node_graph_route(const wp_space *space, wp_search *search);

/* Methods of the space. */
wp_status wp_node_graph_start(const wp_space *space, wp_search *search);
wp_status wp_node_graph_flood(const wp_space *space, const wp_flood_options *options,
                              wp_flood **flood);
