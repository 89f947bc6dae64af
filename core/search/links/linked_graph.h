/* A wrapper that adds the map's links to any graph as more edges.
 *
 * A link's end is expanded as if the search began there, since the way by which it was reached
 * says nothing of the ways on. A graph that skips nodes must not skip the ends of links. */
#pragma once

#include "search/best_first.h"

/* Replaces `graph` with one that also has the search's off-mesh links. */
wp_status wp_add_links(wp_search *search, wp_graph **graph);
