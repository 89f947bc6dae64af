/* Finding a graph's nodes by their places.
 *
 * A packed tree cannot take in one more item. So each tree holds a range of indices and is shared
 * between versions; the newest few nodes are in none, and when they are many they become a tree,
 * together with any before them that are not much larger. (Bentley and Saxe, 1980.) A zeroed index
 * is empty. */
#pragma once

#include "graph/pages.h"

enum {
    WP_MOST_NODE_TREES = 32 /* each is over twice the size of the next */
};

typedef struct wp_node_index {
    size_t tree_count;
    const struct wp_node_tree *trees[WP_MOST_NODE_TREES];
} wp_node_index;

/* How many nodes wp_node_index_extend would sort. */
size_t wp_node_index_backlog(const wp_node_index *index, size_t span);

/* Takes in the nodes below `span`, unless few are missing. */
wp_status wp_node_index_extend(wp_node_index *index, const wp_node_pages *pages, size_t span);

/* Looks at a node, and returns the greatest distance that is still of interest. */
typedef double wp_node_visit(void *context, uint32_t node);

/* Visits at least each node within `distance`, nearer ones mostly first. */
void wp_node_index_search(const wp_node_index *index, const wp_node_pages *pages, size_t span,
                          wp_point point, double distance, wp_node_visit *visit, void *context);

wp_node_index wp_node_index_share(const wp_node_index *index);
wp_footprint wp_node_index_footprint(const wp_node_index *index);
void wp_node_index_destroy(wp_node_index *index);
