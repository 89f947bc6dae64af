/* The shapes that one query avoids on an uploaded graph.
 *
 * They block the nodes that are in them or on their edges, and the graph's edges that pass through
 * their areas. The agent's own node is spared, and so are its nearest ways out of the shapes, along
 * the edges. Nothing else is worked out in advance, since no index says which edges pass a place.
 */
#pragma once

#include "graph/pages.h"

/* A reference-counted object. */
typedef struct wp_barriers wp_barriers;

/* It copies the shapes and shares the pages. `bounds` are around the nodes, and `spared` may be
 * WP_NO_NODE. Release the result even after a failure. */
wp_status wp_barriers_create(const wp_barriers **barriers, const wp_node_pages *pages,
                             wp_box bounds, wp_node spared, const wp_query_overlay *overlay);

/* NULL blocks none. */
bool wp_barriers_block_node(const wp_barriers *barriers, wp_node node);

/* Also if they block either end. It adds to `work`, which counts as a search's does. */
bool wp_barriers_block_edge(const wp_barriers *barriers, wp_node from, wp_node to, int64_t *work);
