/* The two operations of Dijkstra's algorithm, for searches that have no heuristic and no one goal.
 *
 * Unlike the best-first loop, this compares costs exactly, and breaks ties by the node. The caller
 * begins `nodes`, offers the sources, and then offers the neighbours of each node that it closes.
 */
#pragma once

#include "base/containers/heap.h"
#include "search/nodes.h"

typedef struct wp_dijkstra_state {
    wp_nodes nodes;
    wp_heap open;
} wp_dijkstra_state;

/* Records a way to a node and queues the node, unless a way as cheap is known. */
WP_INLINE wp_status wp_dijkstra_offer(wp_dijkstra_state *state, wp_node node, wp_node parent,
                                      double cost)
{
    const wp_record *known = wp_nodes_at(&state->nodes, node);
    if (wp_record_is_seen(&state->nodes, known) && cost >= known->cost) {
        return WP_OK;
    }
    wp_record *record = wp_nodes_write(&state->nodes, node);
    WP_TRY_ALLOC(record && wp_heap_reserve(&state->open, 1));
    *record = (wp_record){.cost = cost, .parent = parent, .stamp = state->nodes.stamp};
    wp_heap_push(&state->open, wp_heap_key_of(cost, node));
    return WP_OK;
}

/* Takes the cheapest key from the queue, which must not be empty, and closes its node. Returns
 * false for a stale key, which was left behind when its node got cheaper. */
WP_INLINE bool wp_dijkstra_close(wp_dijkstra_state *state, wp_node *node, double *cost)
{
    *node = (wp_node)wp_heap_pop(&state->open);
    wp_record *record = wp_nodes_at(&state->nodes, *node);
    if (wp_record_is_closed(&state->nodes, record)) {
        return false;
    }
    record->stamp++;
    *cost = record->cost;
    return true;
}
