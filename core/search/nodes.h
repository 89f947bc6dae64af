/* The node table: what one search knows about each node of a graph.
 *
 * Records are never cleared: a record counts only if it bears the stamp of the running search.
 * Records come in pages that are allocated on first write, so a short search on a vast map needs
 * little memory. Pages that are not yet allocated all read as one blank page, so reading needs
 * no test. A search that touches only scattered nodes would need a page for nearly each of them,
 * so it uses a hash table instead. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"
#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "base/status.h"

typedef uint32_t wp_node;

enum {
    WP_PAGE_BITS = 8,
    WP_PAGE_NODES = 1 << WP_PAGE_BITS
};

typedef struct wp_record {
    double cost;
    wp_node parent; /* the start is its own parent */
    uint32_t stamp; /* the table's stamp while the node is open, and one more once it is closed */
} wp_record;

typedef struct wp_slot {
    wp_record record;
    wp_node node;
} wp_slot;

/* A zeroed table is empty. */
typedef struct wp_nodes {
    uint32_t stamp;
    bool is_sparse;

    WP_ARRAY(wp_record *) pages;
    wp_arena page_memory;

    wp_slot *slots;
    size_t slot_count; /* a power of two, and at most a quarter full */
    size_t used_slots;
} wp_nodes;

extern const wp_record wp_blank_page[WP_PAGE_NODES];

/* Forgets the last search, and prepares for nodes below `node_count`. */
wp_status wp_nodes_begin(wp_nodes *nodes, size_t node_count, bool is_sparse);

void wp_nodes_free(wp_nodes *nodes);

size_t wp_nodes_held_bytes(const wp_nodes *nodes);

/* For wp_nodes_write alone. */
bool wp_nodes_add_page(wp_nodes *nodes, size_t page);
bool wp_nodes_add_slots(wp_nodes *nodes);

WP_INLINE bool wp_record_is_seen(const wp_nodes *nodes, const wp_record *record)
{
    return record->stamp >= nodes->stamp;
}

WP_INLINE bool wp_record_is_closed(const wp_nodes *nodes, const wp_record *record)
{
    return record->stamp > nodes->stamp;
}

/* The node's slot, or the free one where it would go. */
WP_INLINE wp_slot *wp_nodes_slot(const wp_nodes *nodes, wp_node node)
{
    for (size_t place = (size_t)(node * UINT64_C(0x9E3779B97F4A7C15) >> 32);; place++) {
        wp_slot *slot = &nodes->slots[place & (nodes->slot_count - 1)];
        /* One test that nearly always passes, not two that each often fail. */
        if (((slot->node ^ node) & -(uint32_t)wp_record_is_seen(nodes, &slot->record)) == 0) {
            return slot;
        }
    }
}

/* Returns a node's record, which is valid until the next write. It may be changed only if it is
 * seen. */
WP_INLINE wp_record *wp_nodes_at(const wp_nodes *nodes, wp_node node)
{
    return nodes->is_sparse ? &wp_nodes_slot(nodes, node)->record
                            : &nodes->pages.items[node >> WP_PAGE_BITS][node % WP_PAGE_NODES];
}

/* Returns a record that the caller will mark as seen, or NULL when memory runs out. */
WP_INLINE wp_record *wp_nodes_write(wp_nodes *nodes, wp_node node)
{
    if (!nodes->is_sparse) {
        size_t page = node >> WP_PAGE_BITS;
        bool has_page = nodes->pages.items[page] != wp_blank_page || wp_nodes_add_page(nodes, page);
        return has_page ? wp_nodes_at(nodes, node) : NULL;
    }
    if (nodes->used_slots >= nodes->slot_count / 4 && !wp_nodes_add_slots(nodes)) {
        return NULL;
    }
    wp_slot *slot = wp_nodes_slot(nodes, node);
    nodes->used_slots += !wp_record_is_seen(nodes, &slot->record);
    slot->node = node;
    return &slot->record;
}
