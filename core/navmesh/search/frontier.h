/* The frontier of a Polyanya search: what polyanya.c and polyanya_multi.c have in common.
 *
 * The open list holds two kinds of item, intervals and nodes. An interval waits in a slot. A node
 * is a point that paths turn or end at, and has a record of its cost and parent. An expansion takes
 * one node as the root, and every interval and node that it generates is seen from that root.
 *
 * The first interval of an expansion is held back. If no other follows, it is expanded at once and
 * never enters the open list, which is the paper's "intermediate pruning". */
#pragma once

#include "navmesh/search/interval.h"
#include "search/search.h"

typedef struct wp_frontier wp_frontier;

/* Where a node is. */
typedef wp_poly_point wp_node_locator(const wp_frontier *frontier, wp_node node);

/* It is the first member of each search, so that a callback can cast its context to either. */
struct wp_frontier {
    const wp_navmesh *mesh;
    wp_nodes *nodes;
    wp_open *open;
    wp_scratch *slots; /* only its capacity is used */
    wp_node_locator *locate_node;
    wp_observer *observer; /* may be NULL */

    wp_node root;
    wp_poly_point root_point; /* polyanya.c does not set its polygon */
    double root_cost;

    size_t child_count; /* the intervals that this expansion has generated */
    wp_interval held;   /* the first of them */
    uint32_t slot_count;
    uint32_t free_slot; /* the `entry` of a free slot is the next free slot */
    bool met_ceiling;   /* a path has been pruned for costing more than `max_cost` */
    bool lacks_memory;
};

enum {
    WP_ITEM_IS_NODE = 1 /* the low bit of an item; its other bits are the node or the slot */
};

WP_INLINE uint32_t wp_node_item(wp_node node)
{
    return node << 1 | WP_ITEM_IS_NODE;
}

WP_INLINE wp_interval *wp_frontier_slot(const wp_frontier *frontier, size_t slot)
{
    return (wp_interval *)(void *)frontier->slots->items + slot;
}

/* Appends the position of an item to one of the observer's lists. */
WP_COLD __attribute__((unused)) void wp_frontier_show(wp_frontier *frontier, uint32_t item,
                                                      wp_positions *list)
{
    wp_poly_point point;
    if (item & WP_ITEM_IS_NODE) {
        point = frontier->locate_node(frontier, item >> 1);
    } else {
        const wp_interval *interval = wp_frontier_slot(frontier, item >> 1);
        point = wp_interval_middle(frontier->mesh, interval,
                                   frontier->locate_node(frontier, interval->root).at);
    }
    frontier->lacks_memory |= !WP_PUSH(list, wp_navmesh_position(frontier->mesh, point));
}

WP_INLINE void wp_frontier_open(wp_frontier *frontier, uint32_t item, double priority,
                                double estimate)
{
    if (frontier->observer) {
        wp_frontier_show(frontier, item, &frontier->observer->opened);
    }
    if (!wp_heap_reserve(&frontier->open->heap, 1)) {
        frontier->lacks_memory = true;
        return;
    }
    wp_open_add(frontier->open, wp_open_key(priority, estimate, item));
}

/* `estimate` is a lower bound on the cost from the root, through the interval, to a goal. */
WP_INLINE void wp_frontier_open_interval(wp_frontier *frontier, const wp_interval *interval,
                                         double estimate)
{
    uint32_t slot = frontier->free_slot;
    if (slot != WP_NONE) {
        frontier->free_slot = wp_frontier_slot(frontier, slot)->entry;
    } else if (WP_RESERVE(frontier->slots, (frontier->slot_count + 1) * sizeof *interval)) {
        slot = frontier->slot_count++;
    } else {
        frontier->lacks_memory = true;
        return;
    }
    *wp_frontier_slot(frontier, slot) = *interval;
    wp_frontier_open(frontier, slot << 1, frontier->root_cost + estimate, estimate);
}

/* Takes an interval that has left the open list out of its slot, and reports it as closed. */
WP_INLINE wp_interval wp_frontier_close_interval(wp_frontier *frontier, uint32_t item)
{
    if (frontier->observer) {
        wp_frontier_show(frontier, item, &frontier->observer->closed);
    }
    wp_interval *slot = wp_frontier_slot(frontier, item >> 1);
    wp_interval interval = *slot;
    slot->entry = frontier->free_slot;
    frontier->free_slot = item >> 1;
    return interval;
}

/* Whether the node is closed, or already has a path that is no dearer than `cost`. */
WP_INLINE bool wp_frontier_knows(const wp_frontier *frontier, wp_node node, double cost)
{
    const wp_nodes *nodes = frontier->nodes;
    const wp_record *known = wp_nodes_at(nodes, node);
    /* The three tests are combined without branches, since none can be predicted. */
    return (int)wp_record_is_closed(nodes, known) |
           ((int)wp_record_is_seen(nodes, known) & (cost >= known->cost * WP_CLEARLY_LESS));
}

/* Records a cheaper path to a node from the root, and opens the node. If paths go on from the node
 * only into its shadow, `reflex` is its reflex vertex; otherwise it is NULL. A path that casts no
 * shadow is recorded but not opened, since it still rules out all dearer paths. */
WP_INLINE void wp_frontier_relax(wp_frontier *frontier, wp_node node,
                                 const wp_reflex_vertex *reflex, double cost, double estimate)
{
    wp_record *record = wp_nodes_write(frontier->nodes, node);
    if (!record) {
        frontier->lacks_memory = true;
        return;
    }
    *record = (wp_record){.cost = cost, .parent = frontier->root, .stamp = frontier->nodes->stamp};
    if (!reflex || wp_shadow_of(reflex, wp_vector(frontier->root_point.at, reflex->at)) != 0) {
        wp_frontier_open(frontier, wp_node_item(node), cost + estimate, estimate);
    }
}

/* Counts a generated interval, and holds it back if it is the first. Returns whether it did. */
WP_INLINE bool wp_frontier_hold(wp_frontier *frontier, const wp_interval *interval)
{
    if (frontier->child_count++ > 0) {
        return false;
    }
    frontier->held = *interval;
    return true;
}

/* Expands the held interval for as long as it is an only child, and then calls `open_held` if any
 * interval is still held. Returns the number of polygons crossed. */
WP_INLINE int64_t wp_frontier_follow_held(wp_frontier *frontier, bool is_patched,
                                          wp_on_shadow *expand, void (*open_held)(void *context))
{
    enum {
        LONGEST_RUN = 64
    };
    int64_t crossed = 0;
    for (; frontier->child_count == 1 && crossed < LONGEST_RUN; crossed++) {
        wp_interval interval = frontier->held;
        frontier->child_count = 0;
        expand(frontier, is_patched, &interval);
    }
    if (frontier->child_count > 0) {
        open_held(frontier);
    }
    frontier->child_count = 0;
    return crossed;
}
