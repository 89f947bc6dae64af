/* The space of an uploaded graph. A path's ends are nodes, and components ignore the edges'
 * directions. A search cannot tell an edited version from the same graph uploaded afresh. */
#pragma once

#include "graph/barriers.h"
#include "graph/node_index.h"
#include "network/network.h"
#include "search/components/components.h"

typedef struct wp_node_graph {
    wp_space space;
    bool is_directed;
    size_t span; /* one more than the greatest index there has been */
    size_t node_count;
    size_t edge_count;
    size_t max_degree; /* an upper bound */
    wp_extremes extremes;
    wp_node_pages pages;
    wp_footprint list_footprint;
    wp_node_index index;
    wp_components components;
    const wp_barriers *barriers; /* NULL unless a query's shapes have been laid over it */
} wp_node_graph;

/* A node whose x is NAN has been removed, and its edges with it. Of several edges from one node to
 * another, the cheapest is kept. */
wp_status wp_node_graph_create(wp_space **space, const wp_points *nodes,
                               const wp_network_edges *edges, bool is_directed);

/* Makes the graph as one query sees it: see barriers.h. The time depends only on the shapes, and
 * the result's components are stale. `space` must not have barriers itself. */
wp_status wp_node_graph_apply_overlay(wp_space **overlaid, const wp_space *space,
                                      const wp_query_overlay *overlay);

/* All zeros if it has no nodes. */
wp_box wp_node_graph_bounds(const wp_node_graph *graph);

/* The edges that leave a node or, backward, that enter it. */
static inline const wp_edge_list *wp_node_graph_edges(const wp_node_graph *graph, size_t node,
                                                      wp_direction direction)
{
    return wp_node_edges(&graph->pages, node, graph->is_directed ? direction : WP_FORWARD);
}

/* A cursor goes through the edges in order, each once. An undirected edge is given from its
 * lesser node. Start the cursor zeroed. */
typedef struct wp_edge_cursor {
    wp_network_edge edge;
    size_t next_place;
} wp_edge_cursor;

/* False after the last. */
bool wp_node_graph_next_edge(const wp_node_graph *graph, wp_edge_cursor *cursor);

/* The functions below make a new version: copy a graph, change the copy, and seal it. */

/* NULL when memory runs out. */
wp_node_graph *wp_node_graph_copy(const wp_node_graph *old);

/* Replaces the graph's components with exact ones. */
wp_status wp_node_graph_find_components(wp_node_graph *graph);

/* Sets the footprint and the components that the graph's space reports. */
void wp_node_graph_seal(wp_node_graph *graph);
