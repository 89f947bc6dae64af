/* The nodes and edges of an uploaded graph, in pages that are copied on write.
 *
 * Each node's edges are a reference-counted list, sorted by the node that they lead to, with at
 * most one edge to each. So a graph's layout does not depend on the edits that made it. */
#pragma once

#include "base/containers/blocks.h"
#include "search/best_first.h"

enum {
    WP_NODES_A_PAGE = 64
};

/* A reference-counted object. NULL is the empty list. */
typedef struct wp_edge_list {
    size_t count;
    double least_rate; /* the least ratio of an edge's cost to its length */
    wp_edge edges[];
} wp_edge_list;

/* A summary of some nodes and their edges. */
typedef struct wp_extremes {
    wp_box box;
    double least_rate; /* INFINITY if no edge has any length */
} wp_extremes;

#define WP_NO_EXTREMES ((wp_extremes){WP_EMPTY_BOX, INFINITY})

/* A reference-counted object. */
typedef struct wp_node_page {
    wp_extremes extremes;
    wp_point points[WP_NODES_A_PAGE]; /* x is NAN where there is no node */
    const wp_edge_list
        *lists[2][WP_NODES_A_PAGE]; /* by wp_direction; the second only if directed */
} wp_node_page;

typedef wp_blocks wp_node_pages;

/* Returns a page that shares the lists of `old` or, if that is NULL, has no nodes. Returns NULL
 * when memory runs out. */
wp_node_page *wp_node_page_copy(const wp_node_page *old);

/* Recomputes the page's extremes. */
void wp_node_page_sum_up(wp_node_page *page);

static inline wp_extremes wp_extremes_of_both(wp_extremes a, wp_extremes b)
{
    return (wp_extremes){wp_box_union(a.box, b.box), wp_min(a.least_rate, b.least_rate)};
}

/* Combines the extremes of all the pages. */
wp_extremes wp_pages_extremes(const wp_node_pages *pages);

static inline const wp_node_page *wp_page_of(const wp_node_pages *pages, size_t node)
{
    return pages->at[node / WP_NODES_A_PAGE];
}

static inline wp_point wp_node_point(const wp_node_pages *pages, size_t node)
{
    return wp_page_of(pages, node)->points[node % WP_NODES_A_PAGE];
}

/* `node` may be beyond the last page. */
static inline bool wp_node_exists(const wp_node_pages *pages, size_t node)
{
    return node / WP_NODES_A_PAGE < pages->count && !isnan(wp_node_point(pages, node).x);
}

static inline const wp_edge_list *wp_node_edges(const wp_node_pages *pages, size_t node,
                                                wp_direction direction)
{
    return wp_page_of(pages, node)->lists[direction][node % WP_NODES_A_PAGE];
}

static inline size_t wp_degree(const wp_edge_list *list)
{
    return list ? list->count : 0;
}

/* Where in the list the edge to `node` is, or belongs. */
size_t wp_edge_place(const wp_edge_list *list, uint32_t node);

/* Returns the edge to `node`, or NULL. */
const wp_edge *wp_edge_to(const wp_edge_list *list, uint32_t node);

/* Recomputes the least rate of a list that belongs to `node`. */
void wp_edge_list_sum_up(wp_edge_list *list, const wp_node_pages *pages, uint32_t node);
