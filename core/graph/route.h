/* An uploaded graph as the best-first loop sees it. */
#pragma once

#include "graph/node_graph.h"

/* A method of the space. */
wp_status wp_node_graph_start(const wp_space *space, wp_search *search);
