/* What one search knows about each node of a graph.
 *
 * Records come in pages, taken on first write, so a short search on a vast map needs little
 * memory. They are never cleared: a record counts only if it bears the stamp of the search that
 * is running. Pages not yet taken all read as one blank page, so reading needs no test. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/status.h"

typedef uint32_t wp_node;

enum {
    WP_PAGE_BITS = 8,
    WP_PAGE_NODES = 1 << WP_PAGE_BITS
};

typedef struct wp_record {
    double cost;
    wp_node parent; /* the start is its own */
    uint32_t stamp; /* the table's while the node is open, one more once it is closed */
} wp_record;

/* A zeroed table is empty. */
typedef struct wp_nodes {
    WP_ARRAY(wp_record *) pages;
    wp_arena page_memory;
    uint32_t stamp;
} wp_nodes;

extern const wp_record wp_blank_page[WP_PAGE_NODES];

/* Forgets the last search, and prepares for nodes below `node_count`. */
wp_status wp_nodes_begin(wp_nodes *nodes, size_t node_count);

void wp_nodes_free(wp_nodes *nodes);

size_t wp_nodes_held_bytes(const wp_nodes *nodes);

/* For wp_nodes_write alone. */
bool wp_nodes_add_page(wp_nodes *nodes, size_t page);

/* Only a node that was written in this search may be changed through the result. */
static inline wp_record *wp_nodes_at(const wp_nodes *nodes, wp_node node)
{
    return &nodes->pages.items[node >> WP_PAGE_BITS][node & (WP_PAGE_NODES - 1)];
}

/* NULL when memory runs out. */
static inline wp_record *wp_nodes_write(wp_nodes *nodes, wp_node node)
{
    size_t page = node >> WP_PAGE_BITS;
    if (nodes->pages.items[page] == wp_blank_page && !wp_nodes_add_page(nodes, page)) {
        return NULL;
    }
    return wp_nodes_at(nodes, node);
}

static inline bool wp_record_is_seen(const wp_nodes *nodes, const wp_record *record)
{
    return record->stamp >= nodes->stamp;
}

static inline bool wp_record_is_closed(const wp_nodes *nodes, const wp_record *record)
{
    return record->stamp > nodes->stamp;
}
