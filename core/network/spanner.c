/* The greedy spanner: take the edges from short to long, and keep one only if the edges kept so far
 * have no path between its ends that is nearly as short (Althofer et al., 1993). Edges that leave
 * one node and have about the same length are taken together, so that they share a search. */
#include "network/spanner.h"

#include "base/containers/heap.h"

#define STRETCH 1.5

enum {
    LENGTH_SHIFT = 50 /* leaves four classes of length for each doubling */
};

typedef struct arc {
    uint32_t to;
    uint32_t next; /* the node's next arc, counted from 1; 0 for none */
    double cost;
} arc;

typedef struct node {
    uint32_t first_arc;
    uint32_t stamp; /* `distance` counts only if this is the current search's */
    double distance;
} node;

typedef struct spanner {
    node *nodes;
    WP_ARRAY(arc) arcs;
    wp_heap open;
    uint32_t stamp;
} spanner;

static double distance_to(const spanner *t, uint32_t index)
{
    return t->nodes[index].stamp == t->stamp ? t->nodes[index].distance : INFINITY;
}

static wp_status relax(spanner *t, uint32_t index, double distance)
{
    if (distance < distance_to(t, index)) {
        WP_TRY_ALLOC(wp_heap_reserve(&t->open, 1));
        t->nodes[index].stamp = t->stamp;
        t->nodes[index].distance = distance;
        wp_heap_push(&t->open, wp_heap_key_of(distance, index));
    }
    return WP_OK;
}

/* Resumes Dijkstra's search, only until it is known whether the edge is needed. */
static wp_status search_for(spanner *t, wp_network_edge edge)
{
    double allowed = STRETCH * edge.cost;
    while (distance_to(t, edge.to) > allowed && t->open.count > 0 &&
           wp_heap_cost(t->open.items[0]) <= allowed) {
        wp_heap_key key = wp_heap_pop(&t->open);
        const node *from = &t->nodes[(uint32_t)key];
        bool is_current = wp_heap_cost(key) == from->distance;
        for (uint32_t i = from->first_arc; is_current && i > 0; i = t->arcs.items[i - 1].next) {
            WP_TRY(relax(t, t->arcs.items[i - 1].to, from->distance + t->arcs.items[i - 1].cost));
        }
    }
    return WP_OK;
}

static wp_status add_arc(spanner *t, uint32_t from, uint32_t to, double cost)
{
    WP_TRY_ALLOC(WP_PUSH(&t->arcs, (arc){to, t->nodes[from].first_arc, cost}));
    t->nodes[from].first_arc = (uint32_t)t->arcs.count;
    return WP_OK;
}

static wp_status thin(spanner *t, wp_network_edges *edges, wp_keyed *order, const wp_cancel *cancel)
{
    for (uint32_t i = 0; i < edges->count; i++) {
        uint64_t length = wp_key_of(edges->items[i].cost);
        uint64_t fine = length >> (LENGTH_SHIFT - 16) & 0xFFFF;
        uint64_t from = edges->items[i].from;
        order[i] = (wp_keyed){length >> LENGTH_SHIFT << LENGTH_SHIFT | from << 16 | fine, i};
    }
    wp_sort_keyed(order, edges->count);
    for (size_t i = 0; i < edges->count; i++) {
        wp_network_edge *edge = &edges->items[order[i].item];
        if (i == 0 || order[i].key >> 16 != order[i - 1].key >> 16) {
            WP_TRY(wp_cancel_poll(cancel));
            t->stamp++;
            t->open.count = 0;
            WP_TRY(relax(t, edge->from, 0));
        }
        WP_TRY(search_for(t, *edge));
        if (distance_to(t, edge->to) <= STRETCH * edge->cost) {
            edge->to = WP_NONE;
        } else {
            WP_TRY(add_arc(t, edge->from, edge->to, edge->cost));
            WP_TRY(add_arc(t, edge->to, edge->from, edge->cost));
            WP_TRY(relax(t, edge->to, edge->cost));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        if (edges->items[i].to != WP_NONE) {
            edges->items[kept++] = edges->items[i];
        }
    }
    edges->count = kept;
    return WP_OK;
}

wp_status wp_thin_edges(wp_network_edges *edges, size_t node_count, const wp_cancel *cancel)
{
    spanner t = {.nodes = wp_allocate_zeroed(node_count, sizeof(node))};
    wp_keyed *order = wp_allocate(edges->count, sizeof *order);
    wp_status status = t.nodes && order ? thin(&t, edges, order, cancel) : WP_NO_MEMORY;
    wp_free(t.nodes);
    wp_free(order);
    WP_ARRAY_FREE(&t.arcs);
    WP_ARRAY_FREE(&t.open);
    return status;
}
