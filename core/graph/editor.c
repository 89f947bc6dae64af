#include "graph/editor.h"

#include <string.h>

/* In cells. */
enum {
    PAGE_PRICE = 64,
    EDGE_PRICE = 2,
    SORTING_PRICE = 128,
    /* Work that earlier edits have put off must show that it is not brief, but a graph of any size
     * must be able to afford it. */
    MOST_ARREARS = 1 << 20
};

wp_status wp_graph_editor_begin(wp_graph_editor *editor, const wp_space *old)
{
    const wp_node_graph *best = (const wp_node_graph *)wp_space_best_known(old);
    *editor = (wp_graph_editor){wp_node_graph_copy(best), wp_blocks_share(&best->pages)};
    return editor->graph ? WP_OK : WP_NO_MEMORY;
}

/* The page of a node, to be written and then given to `note_page`. */
static wp_status own_page(wp_graph_editor *editor, size_t node, size_t *budget, wp_node_page **page)
{
    wp_node_pages *pages = &editor->graph->pages;
    size_t index = node / WP_NODES_A_PAGE;
    WP_TRY(wp_spend(budget, PAGE_PRICE));
    WP_TRY(wp_blocks_grow(pages, index + 1));
    *page = (wp_node_page *)pages->at[index];
    if (*page != (index < editor->old_pages.count ? editor->old_pages.at[index] : NULL)) {
        return WP_OK;
    }
    *page = wp_node_page_copy(*page);
    WP_TRY_ALLOC(*page);
    wp_ref_mark_edited(*page);
    return wp_blocks_put(pages, index, *page);
}

static void note_page(wp_graph_editor *editor, wp_node_page *page)
{
    wp_extremes old = page->extremes;
    wp_node_page_sum_up(page);
    wp_extremes now = page->extremes;
    editor->has_shrunk |= now.least_rate > old.least_rate || now.box.low.x > old.box.low.x ||
                          now.box.low.y > old.box.low.y || now.box.high.x < old.box.high.x ||
                          now.box.high.y < old.box.high.y;
    editor->graph->extremes = wp_extremes_of_both(editor->graph->extremes, now);
}

/* Takes over the reference to `list`. */
static void put_list(wp_graph_editor *editor, wp_node_page *page, uint32_t node,
                     wp_direction direction, const wp_edge_list *list)
{
    wp_node_graph *graph = editor->graph;
    const wp_edge_list **place = &page->lists[direction][node % WP_NODES_A_PAGE];
    wp_footprint_replace(&graph->list_footprint, *place, list);
    wp_ref_release(*place);
    *place = list;
    graph->max_degree = wp_degree(list) > graph->max_degree ? wp_degree(list) : graph->max_degree;
    note_page(editor, page);
}

/* Sets one end's record of an edge. */
static wp_status set_end(wp_graph_editor *editor, uint32_t node, wp_direction direction,
                         wp_edge edge, size_t *budget)
{
    const wp_edge_list *old = wp_node_edges(&editor->graph->pages, node, direction);
    size_t before = wp_edge_place(old, edge.node);
    size_t after = wp_degree(old) - before - (wp_edge_to(old, edge.node) != NULL);
    size_t count = before + after + (isnan(edge.cost) ? 0 : 1);
    wp_node_page *page = NULL;
    WP_TRY(wp_spend(budget, count * EDGE_PRICE));
    WP_TRY(own_page(editor, node, budget, &page));
    wp_edge_list *list = NULL;
    if (count > 0) {
        list = wp_ref_create(sizeof *list + count * sizeof edge, NULL);
        WP_TRY_ALLOC(list);
        wp_ref_mark_edited(list);
        list->count = count;
        if (old) {
            memcpy(list->edges, old->edges, before * sizeof edge);
            memcpy(list->edges + count - after, old->edges + old->count - after,
                   after * sizeof edge);
        }
        if (!isnan(edge.cost)) {
            list->edges[before] = edge;
        }
        wp_edge_list_sum_up(list, &editor->graph->pages, node);
    }
    put_list(editor, page, node, direction, list);
    return WP_OK;
}

static bool is_alone(const wp_node_graph *graph, uint32_t node)
{
    return !wp_node_graph_edges(graph, node, WP_FORWARD) &&
           !wp_node_graph_edges(graph, node, WP_BACKWARD);
}

/* For an edge that is about to be made. */
static wp_status join(wp_node_graph *graph, uint32_t a, uint32_t b)
{
    wp_components *labels = &graph->labels;
    uint32_t of_a = wp_components_at(labels, a);
    uint32_t of_b = wp_components_at(labels, b);
    if (of_a == of_b || wp_components_need_compaction(labels)) {
        return WP_OK;
    }
    /* A new node's first edge is the usual case, and needs no alias. */
    if (is_alone(graph, b)) {
        return wp_components_set(labels, b, of_a);
    }
    if (is_alone(graph, a)) {
        return wp_components_set(labels, a, of_b);
    }
    labels->has_stale_components = true;
    return wp_component_aliases_merge(&labels->aliases, of_a, of_b);
}

static wp_direction way_back(const wp_node_graph *graph, wp_direction direction)
{
    return graph->is_directed && direction == WP_FORWARD ? WP_BACKWARD : WP_FORWARD;
}

wp_status wp_graph_set_edge(wp_graph_editor *editor, wp_network_edge edge, size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    const wp_edge *old = wp_edge_to(wp_node_graph_edges(graph, edge.from, WP_FORWARD), edge.to);
    if (old ? old->cost == edge.cost : isnan(edge.cost)) {
        return WP_OK;
    }
    if (isnan(edge.cost)) {
        graph->edge_count--;
        graph->labels.has_stale_components = true;
    } else if (!old) {
        graph->edge_count++;
        WP_TRY(join(graph, edge.from, edge.to));
    }
    WP_TRY(set_end(editor, edge.from, WP_FORWARD, (wp_edge){edge.to, edge.cost}, budget));
    return set_end(editor, edge.to, way_back(graph, WP_FORWARD), (wp_edge){edge.from, edge.cost},
                   budget);
}

static wp_status set_point(wp_graph_editor *editor, size_t node, wp_point point, size_t *budget)
{
    wp_node_page *page = NULL;
    WP_TRY(own_page(editor, node, budget, &page));
    page->points[node % WP_NODES_A_PAGE] = point;
    note_page(editor, page);
    return WP_OK;
}

wp_status wp_graph_add_node(wp_graph_editor *editor, wp_point point, size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    WP_TRY(set_point(editor, graph->span, point, budget));
    graph->node_count++;
    return wp_components_set(&graph->labels, (uint32_t)graph->span++, WP_ANY_COMPONENT);
}

/* Drops one of a node's lists at once, and each of its edges from the list at the other end. */
static wp_status cut_off(wp_graph_editor *editor, uint32_t node, wp_direction direction,
                         size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    const wp_edge_list *list = wp_node_edges(&graph->pages, node, direction);
    for (size_t i = 0; i < wp_degree(list); i++) {
        uint32_t other = list->edges[i].node;
        if (other != node || graph->is_directed) {
            WP_TRY(
                set_end(editor, other, way_back(graph, direction), (wp_edge){node, NAN}, budget));
        }
    }
    wp_node_page *page = NULL;
    WP_TRY(own_page(editor, node, budget, &page));
    graph->edge_count -= wp_degree(list);
    put_list(editor, page, node, direction, NULL);
    return WP_OK;
}

wp_status wp_graph_remove_node(wp_graph_editor *editor, uint32_t node, size_t *budget)
{
    WP_TRY(cut_off(editor, node, WP_FORWARD, budget));
    WP_TRY(cut_off(editor, node, WP_BACKWARD, budget));
    editor->graph->node_count--;
    editor->graph->labels.has_stale_components = true;
    return set_point(editor, node, (wp_point){NAN, NAN}, budget);
}

wp_status wp_graph_editor_finish(wp_graph_editor *editor, size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    bool needs_compaction = wp_components_need_compaction(&graph->labels);
    size_t arrears = wp_node_index_backlog(&graph->index, graph->span) * SORTING_PRICE +
                     (needs_compaction ? (graph->span + graph->edge_count) * EDGE_PRICE : 0) +
                     (editor->has_shrunk ? graph->pages.count : 0);
    WP_TRY(wp_spend(budget, arrears < MOST_ARREARS ? arrears : MOST_ARREARS));
    if (editor->has_shrunk) {
        graph->extremes = wp_pages_extremes(&graph->pages);
    }
    WP_TRY(wp_node_index_extend(&graph->index, &graph->pages, graph->span));
    if (needs_compaction) {
        WP_TRY(wp_node_graph_label(graph));
    }
    wp_node_graph_seal(graph);
    return WP_OK;
}

void wp_graph_editor_free(wp_graph_editor *editor)
{
    wp_ref_release(editor->graph);
    wp_blocks_destroy(&editor->old_pages);
    editor->graph = NULL;
}
