/* Making the next version of an uploaded graph. An edit copies the pages and the edge lists that
 * it touches. After a failure the editor can only be freed. */
#pragma once

#include "base/build.h"
#include "graph/node_graph.h"

/* A zeroed editor has not begun. */
typedef struct wp_graph_editor {
    wp_node_graph *graph;
    wp_node_pages old_pages; /* a page that is not among these is the editor's own copy */
    bool has_shrunk;         /* a page's extremes have shrunk, so the graph's may have too */
} wp_graph_editor;

wp_status wp_graph_editor_begin(wp_graph_editor *editor, const wp_space *old);

wp_status wp_graph_add_node(wp_graph_editor *editor, wp_point point, size_t *budget);

/* The nodes that these two functions are given must exist. */
wp_status wp_graph_remove_node(wp_graph_editor *editor, uint32_t node, size_t *budget);

/* Sets the edge from one node to the other, replacing any that is there. A cost of NAN removes
 * it. */
wp_status wp_graph_set_edge(wp_graph_editor *editor, wp_network_edge edge, size_t *budget);

/* Makes `graph` ready to search. Now and then this does work that many edits have deferred. */
wp_status wp_graph_editor_finish(wp_graph_editor *editor, size_t *budget);

void wp_graph_editor_free(wp_graph_editor *editor);
