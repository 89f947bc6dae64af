#include "graph/node_index.h"

enum {
    MOST_LOOSE_NODES = 32
};

static size_t end_of(const wp_node_index *index, size_t tree_count)
{
    return tree_count > 0 ? index->trees[tree_count - 1]->generation : 0;
}

/* How many trees stay as they are when a new one is made. Each tree's range stays more than
 * twice the size of the next, so the forest has room for any graph. */
static size_t kept_count(const wp_node_index *index, size_t span)
{
    size_t kept = index->tree_count;
    while (kept > 0 &&
           end_of(index, kept) - end_of(index, kept - 1) <= 2 * (span - end_of(index, kept))) {
        kept--;
    }
    return kept;
}

size_t wp_node_index_backlog(const wp_node_index *index, size_t span)
{
    return span - end_of(index, index->tree_count) > MOST_LOOSE_NODES
               ? span - end_of(index, kept_count(index, span))
               : 0;
}

static wp_box box_of(const void *pages, size_t node)
{
    wp_point point = wp_node_point(pages, node);
    return (wp_box){point, point};
}

wp_status wp_node_index_extend(wp_node_index *index, const wp_node_pages *pages, size_t span)
{
    size_t backlog = wp_node_index_backlog(index, span);
    if (backlog == 0) {
        return WP_OK;
    }
    wp_keyed_list nodes = {0};
    WP_TRY_ALLOC(WP_RESERVE(&nodes, backlog));
    for (size_t node = span - backlog; node < span; node++) {
        if (wp_node_exists(pages, node)) {
            nodes.items[nodes.count++] = (wp_keyed){node};
        }
    }
    wp_box_forest_truncate(index, kept_count(index, span));
    bool is_edited = wp_blocks_footprint(pages).edited_bytes > 0;
    wp_status status = wp_box_forest_add(index, span, is_edited, &nodes, box_of, pages);
    WP_ARRAY_FREE(&nodes);
    return status;
}

typedef struct node_query {
    wp_point point; /* first, for wp_measure_from_point */
    const wp_node_pages *pages;
    double limit;
    wp_node_visit *visit;
    void *context;
} node_query;

/* Squaring must not lose a node that ties. */
static double limit_of(double distance)
{
    return distance * distance * (1 + 1e-12);
}

static double look_at(void *context, uint32_t node, double limit)
{
    node_query *query = context;
    query->limit =
        wp_node_exists(query->pages, node) ? limit_of(query->visit(query->context, node)) : limit;
    return query->limit;
}

void wp_node_index_search(const wp_node_index *index, const wp_node_pages *pages, size_t span,
                          wp_point point, double distance, wp_node_visit *visit, void *context)
{
    node_query query = {point, pages, limit_of(distance), visit, context};
    for (size_t i = 0; i < index->tree_count; i++) {
        wp_box_tree_search(&index->trees[i]->boxes, query.limit, wp_measure_from_point, look_at,
                           &query);
    }
    for (size_t node = end_of(index, index->tree_count); node < span; node++) {
        look_at(&query, (uint32_t)node, query.limit);
    }
}
