#include "graph/building.h"

#include <stdlib.h>

/* The graph is new, so nothing shares its pages and they may be written. */
static wp_node_page *page_at(wp_node_graph *graph, size_t node)
{
    return (wp_node_page *)wp_page_of(&graph->pages, node);
}

static wp_edge_list *list_at(wp_node_graph *graph, size_t node, wp_direction direction)
{
    return (wp_edge_list *)wp_node_edges(&graph->pages, node, direction);
}

static wp_status add_nodes(wp_node_graph *graph, const wp_points *nodes)
{
    graph->span = nodes->count;
    WP_TRY(
        wp_blocks_create(&graph->pages, (nodes->count + WP_NODES_A_PAGE - 1) / WP_NODES_A_PAGE, 0));
    for (size_t i = 0; i < graph->pages.count; i++) {
        wp_node_page *page = wp_node_page_copy(NULL);
        WP_TRY_ALLOC(page);
        WP_TRY(wp_blocks_put(&graph->pages, i, page));
    }
    for (size_t node = 0; node < nodes->count; node++) {
        if (!isnan(nodes->items[node].x)) {
            page_at(graph, node)->points[node % WP_NODES_A_PAGE] = nodes->items[node];
            graph->node_count++;
        }
    }
    return WP_OK;
}

/* Appends each edge to the lists that it belongs in or, if `degrees` is given, only counts it
 * there. */
static void distribute_edges(wp_node_graph *graph, const wp_network_edges *edges,
                             wp_direction direction, size_t *degrees)
{
    size_t ways = graph->is_directed ? 1 : 2;
    for (size_t i = 0; i < edges->count * ways; i++) {
        wp_network_edge edge = edges->items[i / ways];
        bool is_reversed = direction == WP_BACKWARD || i % ways == 1;
        uint32_t from = is_reversed ? edge.to : edge.from;
        if (!wp_node_exists(&graph->pages, edge.from) || !wp_node_exists(&graph->pages, edge.to)) {
            continue;
        }
        if (degrees) {
            degrees[from]++;
        } else {
            wp_edge_list *list = list_at(graph, from, direction);
            list->edges[list->count++] = (wp_edge){is_reversed ? edge.from : edge.to, edge.cost};
        }
    }
}

static int compare_edges(const void *left, const void *right)
{
    const wp_edge *a = left;
    const wp_edge *b = right;
    if (a->node != b->node) {
        return a->node < b->node ? -1 : 1;
    }
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static void keep_cheapest(wp_edge_list *list)
{
    qsort(list->edges, list->count, sizeof(wp_edge), compare_edges);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (list->edges[i].node != list->edges[kept - 1].node) {
            list->edges[kept++] = list->edges[i];
        }
    }
    list->count = kept;
}

static wp_status fill_lists(wp_node_graph *graph, const wp_network_edges *edges,
                            wp_direction direction, size_t *degrees)
{
    distribute_edges(graph, edges, direction, degrees);
    for (size_t node = 0; node < graph->span; node++) {
        if (degrees[node] > 0) {
            wp_edge_list *list =
                wp_ref_create(sizeof *list + degrees[node] * sizeof(wp_edge), NULL);
            WP_TRY_ALLOC(list);
            page_at(graph, node)->lists[direction][node % WP_NODES_A_PAGE] = list;
            wp_footprint_replace(&graph->list_footprint, NULL, list);
        }
    }
    distribute_edges(graph, edges, direction, NULL);
    for (uint32_t node = 0; node < graph->span; node++) {
        wp_edge_list *list = list_at(graph, node, direction);
        if (list) {
            keep_cheapest(list);
            wp_edge_list_sum_up(list, &graph->pages, node);
            graph->max_degree = list->count > graph->max_degree ? list->count : graph->max_degree;
        }
    }
    return WP_OK;
}

static wp_status add_lists(wp_node_graph *graph, const wp_network_edges *edges,
                           wp_direction direction)
{
    size_t *degrees = wp_allocate_zeroed(graph->span, sizeof *degrees);
    WP_TRY_ALLOC(degrees);
    wp_status status = fill_lists(graph, edges, direction, degrees);
    wp_free(degrees);
    return status;
}

wp_status wp_build_pages(wp_node_graph *graph, const wp_points *nodes,
                         const wp_network_edges *edges)
{
    WP_TRY(add_nodes(graph, nodes));
    WP_TRY(add_lists(graph, edges, WP_FORWARD));
    if (graph->is_directed) {
        WP_TRY(add_lists(graph, edges, WP_BACKWARD));
    }
    for (size_t node = 0; node < graph->span; node += WP_NODES_A_PAGE) {
        wp_node_page_sum_up(page_at(graph, node));
    }
    graph->extremes = wp_pages_extremes(&graph->pages);
    for (wp_edge_cursor at = {0}; wp_node_graph_next_edge(graph, &at);) {
        graph->edge_count++;
    }
    return WP_OK;
}
