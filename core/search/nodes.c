#include "search/nodes.h"

#include <string.h>

enum {
    FIRST_SLOTS = 4096
};

const wp_record wp_blank_page[WP_PAGE_NODES] = {{0}};

wp_status wp_nodes_begin(wp_nodes *nodes, size_t node_count, bool is_sparse)
{
    if (nodes->stamp >= UINT32_MAX - 3) {
        wp_nodes_free(nodes);
    }
    nodes->stamp += 2;
    nodes->is_sparse = is_sparse;
    nodes->used_slots = 0;
    if (is_sparse) {
        return nodes->slots || wp_nodes_add_slots(nodes) ? WP_OK : WP_NO_MEMORY;
    }
    size_t page_count = (node_count + WP_PAGE_NODES - 1) / WP_PAGE_NODES;
    if (page_count > nodes->pages.count &&
        !WP_RESERVE(&nodes->pages, page_count - nodes->pages.count)) {
        return WP_NO_MEMORY;
    }
    while (nodes->pages.count < page_count) {
        nodes->pages.items[nodes->pages.count++] = (wp_record *)wp_blank_page;
    }
    return WP_OK;
}

bool wp_nodes_add_page(wp_nodes *nodes, size_t page)
{
    wp_record *records = wp_arena_allocate(&nodes->page_memory, WP_PAGE_NODES, sizeof *records);
    if (!records) {
        return false;
    }
    nodes->pages.items[page] = memset(records, 0, sizeof wp_blank_page);
    return true;
}

bool wp_nodes_add_slots(wp_nodes *nodes)
{
    wp_nodes old = *nodes;
    size_t count = old.slots ? 2 * old.slot_count : FIRST_SLOTS;
    wp_slot *slots = wp_allocate_zeroed(count, sizeof *slots);
    if (!slots) {
        return false;
    }
    nodes->slots = slots;
    nodes->slot_count = count;
    for (size_t i = 0; old.slots && i < old.slot_count; i++) {
        if (wp_record_is_seen(nodes, &old.slots[i].record)) {
            *wp_nodes_slot(nodes, old.slots[i].node) = old.slots[i];
        }
    }
    wp_free(old.slots);
    return true;
}

void wp_nodes_free(wp_nodes *nodes)
{
    wp_free(nodes->slots);
    WP_ARRAY_FREE(&nodes->pages);
    wp_arena_free(&nodes->page_memory);
    *nodes = (wp_nodes){0};
}

size_t wp_nodes_held_bytes(const wp_nodes *nodes)
{
    return WP_ARRAY_BYTES(&nodes->pages) + nodes->page_memory.total_bytes +
           nodes->slot_count * sizeof(wp_slot);
}
