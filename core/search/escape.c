#include "search/escape.h"

#include "base/containers/heap.h"

typedef struct escaping {
    wp_escape *escape;
    wp_escape_steps *steps; /* all that have been listed, by the cost of their first nodes */
    wp_nodes nodes;         /* a node is closed once it is known to be on a shortest way */
    wp_heap heap;
    double least; /* of the ways out */
} escaping;

static wp_status reach(escaping *e, wp_node node, double cost)
{
    wp_record *record = wp_nodes_write(&e->nodes, node);
    WP_TRY_ALLOC(record && wp_heap_reserve(&e->heap, 1));
    if (!wp_record_is_seen(&e->nodes, record) || cost < record->cost) {
        *record = (wp_record){cost, node, e->nodes.stamp};
        wp_heap_push(&e->heap, wp_heap_key_of(cost, node));
    }
    return WP_OK;
}

static wp_status expand(escaping *e, wp_node node, double cost)
{
    size_t first = e->steps->count;
    WP_TRY(e->escape->list_steps(e->escape, node, e->steps));
    for (size_t i = first; i < e->steps->count; i++) {
        const wp_escape_step *step = &e->steps->items[i];
        if (step->leads_out) {
            e->least = wp_min(e->least, cost + step->length);
        } else {
            WP_TRY(reach(e, step->to, cost + step->length));
        }
    }
    return WP_OK;
}

static wp_status spread(escaping *e)
{
    WP_TRY(wp_nodes_begin(&e->nodes, 0, true));
    WP_TRY(reach(e, e->escape->start, 0));
    while (e->heap.count > 0 && wp_heap_cost(e->heap.items[0]) <= e->least + e->escape->slack) {
        wp_heap_key key = wp_heap_pop(&e->heap);
        if (wp_heap_cost(key) == wp_nodes_at(&e->nodes, (wp_node)key)->cost) {
            WP_TRY(expand(e, (wp_node)key, wp_heap_cost(key)));
        }
    }
    return WP_OK;
}

/* The steps from the node that this one leads to must have been judged. */
static bool is_on_way(const escaping *e, const wp_escape_step *step)
{
    double cost = wp_nodes_at(&e->nodes, step->from)->cost + step->length - e->escape->slack;
    if (step->leads_out) {
        return cost <= e->least;
    }
    const wp_record *next = wp_nodes_at(&e->nodes, step->to);
    return wp_record_is_closed(&e->nodes, next) && cost <= next->cost;
}

static void keep_ways(escaping *e)
{
    wp_escape_step *items = e->steps->items;
    size_t first_kept = e->steps->count;
    for (size_t i = e->steps->count; i-- > 0;) {
        if (is_on_way(e, &items[i])) {
            wp_nodes_at(&e->nodes, items[i].from)->stamp = e->nodes.stamp + 1;
            items[--first_kept] = items[i];
        }
    }
    e->steps->count -= first_kept;
    for (size_t i = 0; i < e->steps->count; i++) {
        items[i] = items[first_kept + i];
    }
}

wp_status wp_find_escapes(wp_escape *escape, wp_escape_steps *steps)
{
    escaping e = {escape, steps, .least = INFINITY};
    wp_status status = spread(&e);
    if (status == WP_OK) {
        keep_ways(&e);
    }
    wp_nodes_free(&e.nodes);
    WP_ARRAY_FREE(&e.heap);
    return status;
}
