/* The shapes that one query avoids on an uploaded graph.
 *
 * A shape blocks the nodes that are inside it or on its border, and the edges that pass through
 * its area. The agent's own node stays open, and so do the edges of its nearest ways out of the
 * shapes. Nothing else is worked out in advance, since no index says which edges pass a place. */
#pragma once

#include "graph/pages.h"

/* A reference-counted object. */
typedef struct wp_barriers wp_barriers;

/* Copies the shapes and shares the pages. `bounds` is the box around the nodes. `spared` is the
 * agent's node, or WP_NO_NODE. Release the result even after a failure. */
wp_status wp_barriers_create(const wp_barriers **created, const wp_node_pages *pages, wp_box bounds,
                             wp_node spared, const wp_query_overlay *overlay);

/* NULL barriers block no node. */
bool wp_barriers_block_node(const wp_barriers *barriers, wp_node node);

/* An edge is also blocked if either of its ends is. This adds to `work`, in the units of a
 * search's budget. */
bool wp_barriers_block_edge(const wp_barriers *barriers, wp_node from, wp_node to, int64_t *work);
