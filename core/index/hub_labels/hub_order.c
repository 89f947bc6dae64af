#include "index/hub_labels/hub_order.h"

#include "base/assert.h"

#include <string.h>

#define NO_ITEM UINT32_MAX

/* One node of one tree. Items lie in depth-first order, so a subtree is a range of them. */
typedef struct wp_forest_item {
    wp_node node;
    uint32_t parent;
    uint32_t span;         /* the size of its subtree */
    uint32_t paths;        /* the live items in its subtree; 0 if it is not live itself */
    uint32_t next_of_node; /* the next item that has the same node */
} forest_item;

typedef struct wp_tally {
    uint64_t paths; /* the sum over the node's items */
    uint32_t first_item;
} tally;

size_t wp_hub_forest_bytes(size_t node_count, size_t capacity)
{
    return capacity * sizeof(forest_item) +
           node_count * (sizeof(tally) + 2 * sizeof(uint32_t) + sizeof(wp_heap_key));
}

wp_status wp_hub_forest_create(wp_hub_forest *forest, size_t node_count, size_t capacity)
{
    *forest = (wp_hub_forest){.node_count = node_count,
                              .items = wp_allocate(capacity, sizeof(forest_item)),
                              .tallies = wp_allocate(node_count, sizeof(tally)),
                              .positions = wp_allocate(node_count, 2 * sizeof(uint32_t))};
    WP_TRY_ALLOC(forest->items && forest->tallies && forest->positions &&
                 wp_heap_reserve(&forest->candidates, node_count));
    return WP_OK;
}

void wp_hub_forest_destroy(wp_hub_forest *forest)
{
    wp_free(forest->items);
    wp_free(forest->tallies);
    wp_free(forest->positions);
    WP_ARRAY_FREE(&forest->candidates);
}

void wp_hub_forest_clear(wp_hub_forest *forest)
{
    forest->count = forest->live_count = forest->candidates.count = 0;
    for (size_t i = 0; i < forest->node_count; i++) {
        forest->tallies[i] = (tally){.first_item = NO_ITEM};
    }
}

void wp_hub_forest_add(wp_hub_forest *forest, const wp_tree_node *tree, size_t count)
{
    uint32_t *positions = forest->positions;
    uint32_t *spans = positions + count;
    memset(spans, 0, count * sizeof *spans);
    for (size_t i = count; i-- > 0;) {
        spans[i]++;
        spans[tree[i].parent] += i > 0 ? spans[i] : 0;
    }
    /* Once a node has its position, its entry in `spans` holds the position for its next child. */
    for (size_t i = 0; i < count; i++) {
        uint32_t span = spans[i];
        uint32_t parent = tree[i].parent;
        uint32_t position = i > 0 ? spans[parent] : (uint32_t)forest->count;
        spans[parent] += span;
        spans[i] = position + 1;
        positions[i] = position;
        tally *total = &forest->tallies[tree[i].node];
        forest->items[position] = (forest_item){tree[i].node, i > 0 ? positions[parent] : NO_ITEM,
                                                span, span, total->first_item};
        *total = (tally){total->paths + span, position};
    }
    forest->count += count;
    forest->live_count += count;
}

/* A node near a root is on most of that tree's paths by chance, so the tree in which the node
 * scores best only breaks ties. */
static wp_heap_key key_of(const wp_hub_forest *forest, wp_node node)
{
    tally total = forest->tallies[node];
    uint32_t most = 0;
    for (uint32_t i = total.first_item; total.paths > 0 && i != NO_ITEM;
         i = forest->items[i].next_of_node) {
        most = forest->items[i].paths > most ? forest->items[i].paths : most;
    }
    return (wp_heap_key) ~(64 * (total.paths - most) + most) << 64 | node;
}

void wp_hub_forest_rank(wp_hub_forest *forest)
{
    for (wp_node node = 0; node < forest->node_count; node++) {
        if (forest->tallies[node].paths > 0) {
            wp_heap_push(&forest->candidates, key_of(forest, node));
        }
    }
}

/* Drops the paths through a live item. Returns how many items it touched. */
static size_t drop_paths(wp_hub_forest *forest, uint32_t first)
{
    forest_item *items = forest->items;
    uint32_t paths = items[first].paths;
    WP_ASSERT(paths > 0 && paths <= forest->live_count);
    size_t touched = paths;
    for (uint32_t i = items[first].parent; i != NO_ITEM; i = items[i].parent, touched++) {
        items[i].paths -= paths;
        forest->tallies[items[i].node].paths -= paths;
    }
    for (uint32_t i = first; i < first + items[first].span;) {
        if (items[i].paths == 0) {
            i += items[i].span;
            continue;
        }
        forest->tallies[items[i].node].paths -= items[i].paths;
        items[i++].paths = 0;
    }
    forest->live_count -= paths;
    return touched;
}

wp_node wp_hub_forest_take(wp_hub_forest *forest, uint64_t *work)
{
    /* A lazy heap: keys go stale as paths are dropped, and are corrected when they reach the
     * top. */
    wp_heap *candidates = &forest->candidates;
    for (;; *work += 20) {
        wp_heap_key key = key_of(forest, (wp_node)candidates->items[0]);
        if (key <= candidates->items[0]) {
            break;
        }
        wp_heap_replace(candidates, key);
    }
    WP_ASSERT(forest->live_count > 0);
    wp_node node = (wp_node)wp_heap_pop(candidates);
    for (uint32_t i = forest->tallies[node].first_item; i != NO_ITEM;
         i = forest->items[i].next_of_node) {
        *work += 1 + (forest->items[i].paths > 0 ? drop_paths(forest, i) : 0);
    }
    return node;
}
