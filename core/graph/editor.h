/* Making the next version of an uploaded graph. An edit copies the pages and the lists of edges
 * that it touches. After a failure the editor is fit only to be freed. */
#pragma once

#include "base/build.h"
#include "graph/node_graph.h"

/* A zeroed one has not begun. */
typedef struct wp_graph_editor {
    wp_node_graph *graph;
    wp_node_pages old_pages; /* any other page is the editor's own */
    bool has_shrunk;         /* the extremes of a page have, so those of the graph may have */
} wp_graph_editor;

wp_status wp_graph_editor_begin(wp_graph_editor *editor, const wp_space *old);

wp_status wp_graph_add_node(wp_graph_editor *editor, wp_point point, size_t *budget);

/* The nodes that these name exist. */
wp_status wp_graph_remove_node(wp_graph_editor *editor, uint32_t node, size_t *budget);

/* Replaces any edge from the one node to the other: with none, if the cost is NAN. */
wp_status wp_graph_set_edge(wp_graph_editor *editor, wp_network_edge edge, size_t *budget);

/* Makes `graph` fit to search. Now and then that pays for many edits at once. */
wp_status wp_graph_editor_finish(wp_graph_editor *editor, size_t *budget);

void wp_graph_editor_free(wp_graph_editor *editor);
