/* The next version of a map, while it is being edited. Only one thread may use it at a time.
 *
 * A draft starts by sharing everything with the version before, and each edit copies what it
 * touches. After a failure it can only be freed, so either all of its edits apply or none does. */
#pragma once

#include "graph/editor.h"
#include "map/map.h"

typedef struct wp_draft {
    wp_map *map; /* may be read between edits, except for a graph's nodes and edges */
    /* How much may still be done, counted in cells. An edit that would take more fails at once with
     * WP_OVER_BUDGET. */
    size_t budget;
    bool is_changed; /* there has been an edit, other than to remove what was absent */
    /* Around the edits, in the units of the map's bounds; the whole map once a price has
     * changed. */
    wp_box touched;
    wp_graph_editor editor;
} wp_draft;

/* Free the draft even after a failure. */
wp_status wp_draft_begin(wp_draft *draft, const wp_map *map, size_t budget);

/* Hands over the map. On a graph this too spends from the budget. */
wp_status wp_draft_finish(wp_draft *draft, const wp_map **map);

void wp_draft_free(wp_draft *draft);

/* The functions below are for grids and meshes. A shape's terrain must be one of the draft's. */

/* Adds the terrain if it is new. */
wp_status wp_draft_set_price(wp_draft *draft, const char *terrain, double price);

/* Paints the shape's terrain on the ground of a grid, beneath its features. */
wp_status wp_draft_paint(wp_draft *draft, const wp_shape *shape);

/* Puts the feature over the others of its kind, and replaces any that has its id. A graph takes
 * only links. */
wp_status wp_draft_add(wp_draft *draft, wp_feature_kind kind, const wp_shape *shape);

/* Does nothing if there is no such feature. */
wp_status wp_draft_remove(wp_draft *draft, const char *id);

/* The functions below are for graphs. A node's index never changes. */

/* One more than the greatest index. */
size_t wp_draft_node_span(const wp_draft *draft);
size_t wp_draft_edge_count(const wp_draft *draft);

/* False if there is no such node, or it has been removed. */
bool wp_draft_find_node(const wp_draft *draft, uint32_t node, wp_point *point);

wp_status wp_draft_add_node(wp_draft *draft, wp_point point);

/* Both nodes must exist. The edge replaces any from the one to the other. */
wp_status wp_draft_add_edge(wp_draft *draft, wp_network_edge edge);

/* Both do nothing if the node or edge is absent. Removing a node removes its edges. */
wp_status wp_draft_remove_node(wp_draft *draft, uint32_t node);
wp_status wp_draft_remove_edge(wp_draft *draft, uint32_t from, uint32_t to);
