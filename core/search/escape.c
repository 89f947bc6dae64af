#include "search/escape.h"

#include "search/dijkstra.h"

/* The `parent` of a node that is not known to be on a shortest way out. */
#define NOT_ON_WAY UINT32_MAX

typedef struct escape_search {
    wp_escape *escape;
    /* Every step listed so far, in the order of the cost of the node that it leaves. */
    wp_escape_steps *steps;
    wp_dijkstra_state dijkstra;
    double least; /* the length of the shortest way out */
} escape_search;

static wp_status expand(escape_search *search, wp_node node, double cost)
{
    size_t first = search->steps->count;
    WP_TRY(search->escape->list_steps(search->escape, node, search->steps));
    for (size_t i = first; i < search->steps->count; i++) {
        const wp_escape_step *step = &search->steps->items[i];
        if (step->leads_out) {
            search->least = wp_min(search->least, cost + step->length);
        } else {
            WP_TRY(wp_dijkstra_offer(&search->dijkstra, step->to, NOT_ON_WAY, cost + step->length));
        }
    }
    return WP_OK;
}

static wp_status spread(escape_search *search)
{
    wp_dijkstra_state *dijkstra = &search->dijkstra;
    WP_TRY(wp_nodes_begin(&dijkstra->nodes, 0, true));
    WP_TRY(wp_dijkstra_offer(dijkstra, search->escape->start, NOT_ON_WAY, 0));
    while (dijkstra->open.count > 0 &&
           wp_heap_cost(dijkstra->open.items[0]) <= search->least + search->escape->slack) {
        wp_node node = 0;
        double cost = 0;
        if (wp_dijkstra_close(dijkstra, &node, &cost)) {
            WP_TRY(expand(search, node, cost));
        }
    }
    return WP_OK;
}

/* Whether a step is on a shortest way out. The steps from the node that it leads to must have
 * been judged already. */
static bool is_on_way(const escape_search *search, const wp_escape_step *step)
{
    double cost = wp_nodes_at(&search->dijkstra.nodes, step->from)->cost + step->length -
                  search->escape->slack;
    if (step->leads_out) {
        return cost <= search->least;
    }
    const wp_record *next = wp_nodes_at(&search->dijkstra.nodes, step->to);
    return next->parent != NOT_ON_WAY && cost <= next->cost;
}

static void keep_ways(escape_search *search)
{
    wp_escape_step *items = search->steps->items;
    size_t first_kept = search->steps->count;
    for (size_t i = search->steps->count; i-- > 0;) {
        if (is_on_way(search, &items[i])) {
            wp_nodes_at(&search->dijkstra.nodes, items[i].from)->parent = items[i].from;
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
    wp_nodes_free(&search.dijkstra.nodes);
    WP_ARRAY_FREE(&search.dijkstra.open);
    return status;
}
