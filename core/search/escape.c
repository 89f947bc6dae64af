#include "search/escape.h"

#include "base/containers/heap.h"

typedef struct escape_search {
    wp_escape *escape;
    /* Every step listed so far, in the order of the cost of the node that it leaves. */
    wp_escape_steps *steps;
    wp_nodes nodes; /* a node is closed once it is known to be on a shortest way */
    wp_heap heap;
    double least; /* the length of the shortest way out */
} escape_search;

static wp_status reach(escape_search *search, wp_node node, double cost)
{
    wp_record *record = wp_nodes_write(&search->nodes, node);
    WP_TRY_ALLOC(record && wp_heap_reserve(&search->heap, 1));
    if (!wp_record_is_seen(&search->nodes, record) || cost < record->cost) {
        *record = (wp_record){cost, node, search->nodes.stamp};
        wp_heap_push(&search->heap, wp_heap_key_of(cost, node));
    }
    return WP_OK;
}

static wp_status expand(escape_search *search, wp_node node, double cost)
{
    size_t first = search->steps->count;
    WP_TRY(search->escape->list_steps(search->escape, node, search->steps));
    for (size_t i = first; i < search->steps->count; i++) {
        const wp_escape_step *step = &search->steps->items[i];
        if (step->leads_out) {
            search->least = wp_min(search->least, cost + step->length);
        } else {
            WP_TRY(reach(search, step->to, cost + step->length));
        }
    }
    return WP_OK;
}

static wp_status spread(escape_search *search)
{
    WP_TRY(wp_nodes_begin(&search->nodes, 0, true));
    WP_TRY(reach(search, search->escape->start, 0));
    while (search->heap.count > 0 &&
           wp_heap_cost(search->heap.items[0]) <= search->least + search->escape->slack) {
        wp_heap_key key = wp_heap_pop(&search->heap);
        if (wp_heap_cost(key) == wp_nodes_at(&search->nodes, (wp_node)key)->cost) {
            WP_TRY(expand(search, (wp_node)key, wp_heap_cost(key)));
        }
    }
    return WP_OK;
}

/* Whether a step is on a shortest way out. The steps from the node that it leads to must have
 * been judged already. */
static bool is_on_way(const escape_search *search, const wp_escape_step *step)
{
    double cost =
        wp_nodes_at(&search->nodes, step->from)->cost + step->length - search->escape->slack;
    if (step->leads_out) {
        return cost <= search->least;
    }
    const wp_record *next = wp_nodes_at(&search->nodes, step->to);
    return wp_record_is_closed(&search->nodes, next) && cost <= next->cost;
}

static void keep_ways(escape_search *search)
{
    wp_escape_step *items = search->steps->items;
    size_t first_kept = search->steps->count;
    for (size_t i = search->steps->count; i-- > 0;) {
        if (is_on_way(search, &items[i])) {
            wp_nodes_at(&search->nodes, items[i].from)->stamp = search->nodes.stamp + 1;
            items[--first_kept] = items[i];
        }
    }
    search->steps->count -= first_kept;
    for (size_t i = 0; i < search->steps->count; i++) {
        items[i] = items[first_kept + i];
    }
}

wp_status wp_find_escapes(wp_escape *escape, wp_escape_steps *steps)
{
    escape_search search = {escape, steps, .least = INFINITY};
    wp_status status = spread(&search);
    if (status == WP_OK) {
        keep_ways(&search);
    }
    wp_nodes_free(&search.nodes);
    WP_ARRAY_FREE(&search.heap);
    return status;
}
