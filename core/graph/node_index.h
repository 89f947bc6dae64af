/* Finding a graph's nodes by where they are.
 *
 * Each tree of the forest holds a range of node indices, which ends at the tree's generation and
 * begins where the range of the tree before it ends. The newest few nodes are in no tree. A tree
 * may hold nodes that have since been removed. */
#pragma once

#include "geometry/box_forest.h"
#include "graph/pages.h"

typedef wp_box_forest wp_node_index;

/* How many nodes wp_node_index_extend would sort. */
size_t wp_node_index_backlog(const wp_node_index *index, size_t span);

/* Indexes the nodes below `span`, unless only a few are missing. */
wp_status wp_node_index_extend(wp_node_index *index, const wp_node_pages *pages, size_t span);

/* Looks at a node, and returns the greatest distance that is still of interest. */
typedef double wp_node_visit(void *context, uint32_t node);

/* Visits at least each node within `distance`, nearer ones mostly first. */
void wp_node_index_search(const wp_node_index *index, const wp_node_pages *pages, size_t span,
                          wp_point point, double distance, wp_node_visit *visit, void *context);
