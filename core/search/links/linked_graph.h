/* Any graph, with the map's links as more edges.
 *
 * A link's end is expanded as if the search began there, since the way that it came by says nothing
 * of the ways on. A graph that skips nodes must not skip those. */
#pragma once

#include "search/best_first.h"

/* Replaces `graph` with one that also has the search's off-mesh links. */
wp_status wp_add_links(wp_search *search, wp_graph **graph);
