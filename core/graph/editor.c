#include "graph/editor.h"

#include <string.h>

#include "base/assert.h"

/* Prices, in the units of wp_spend. */
enum {
    PAGE_PRICE = 64,
    EDGE_PRICE = 2,
    SORTING_PRICE = 128,
    /* Work that earlier edits have deferred is charged, so that the edit does not pass for
     * brief. The charge is capped, so that a graph of any size can afford it. */
    MOST_DEFERRED_WORK = 1 << 20,
    MOST_VALIDATED_EDGES = 1024
};

wp_status wp_graph_editor_begin(wp_graph_editor *editor, const wp_space *old)
{
    const wp_node_graph *best = (const wp_node_graph *)wp_space_best_known(old);
    *editor = (wp_graph_editor){wp_node_graph_copy(best), wp_blocks_share(&best->pages)};
    return editor->graph ? WP_OK : WP_NO_MEMORY;
}

/* Sets `page` to a writable copy of a node's page. Pass it to `note_page` after writing it. */
static wp_status writable_page(wp_graph_editor *editor, size_t node, size_t *budget,
                               wp_node_page **page)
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

/* Sets or, if the cost is NAN, removes an edge in the list of one of its ends. */
static wp_status set_end(wp_graph_editor *editor, uint32_t node, wp_direction direction,
                         wp_edge edge, size_t *budget)
{
    const wp_edge_list *old = wp_node_edges(&editor->graph->pages, node, direction);
    size_t before = wp_edge_place(old, edge.node);
    size_t after = wp_degree(old) - before - (wp_edge_to(old, edge.node) != NULL);
    size_t count = before + after + (isnan(edge.cost) ? 0 : 1);
    wp_node_page *page = NULL;
    WP_TRY(wp_spend(budget, count * EDGE_PRICE));
    WP_TRY(writable_page(editor, node, budget, &page));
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

/* Puts two nodes in one component, before an edge is made between them. */
static wp_status join_components(wp_node_graph *graph, uint32_t a, uint32_t b)
{
    wp_components *components = &graph->components;
    uint32_t of_a = wp_components_at(components, a);
    uint32_t of_b = wp_components_at(components, b);
    if (of_a == of_b || wp_components_need_compaction(components)) {
        return WP_OK;
    }
    /* A new node's first edge is the usual case, and needs no alias. */
    if (is_alone(graph, b)) {
        return wp_components_set(components, b, of_a);
    }
    if (is_alone(graph, a)) {
        return wp_components_set(components, a, of_b);
    }
    components->has_stale_components = true;
    return wp_component_aliases_merge(&components->aliases, of_a, of_b);
}

static wp_direction reverse_direction(const wp_node_graph *graph, wp_direction direction)
{
    return graph->is_directed && direction == WP_FORWARD ? WP_BACKWARD : WP_FORWARD;
}

wp_status wp_graph_set_edge(wp_graph_editor *editor, wp_network_edge edge, size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    WP_ASSERT(wp_node_exists(&graph->pages, edge.from) && wp_node_exists(&graph->pages, edge.to));
    const wp_edge *old = wp_edge_to(wp_node_graph_edges(graph, edge.from, WP_FORWARD), edge.to);
    if (old ? old->cost == edge.cost : isnan(edge.cost)) {
        return WP_OK;
    }
    if (isnan(edge.cost)) {
        graph->edge_count--;
        graph->components.has_stale_components = true;
    } else if (!old) {
        graph->edge_count++;
        WP_TRY(join_components(graph, edge.from, edge.to));
    }
    WP_TRY(set_end(editor, edge.from, WP_FORWARD, (wp_edge){edge.to, edge.cost}, budget));
    return set_end(editor, edge.to, reverse_direction(graph, WP_FORWARD),
                   (wp_edge){edge.from, edge.cost}, budget);
}

static wp_status set_point(wp_graph_editor *editor, size_t node, wp_point point, size_t *budget)
{
    wp_node_page *page = NULL;
    WP_TRY(writable_page(editor, node, budget, &page));
    page->points[node % WP_NODES_A_PAGE] = point;
    note_page(editor, page);
    return WP_OK;
}

wp_status wp_graph_add_node(wp_graph_editor *editor, wp_point point, size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    WP_TRY(set_point(editor, graph->span, point, budget));
    graph->node_count++;
    return wp_components_set(&graph->components, (uint32_t)graph->span++, WP_ANY_COMPONENT);
}

/* Drops one of a node's lists at once, and each of its edges from the list at the other end. */
static wp_status remove_edges(wp_graph_editor *editor, uint32_t node, wp_direction direction,
                              size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    const wp_edge_list *list = wp_node_edges(&graph->pages, node, direction);
    for (size_t i = 0; i < wp_degree(list); i++) {
        uint32_t other = list->edges[i].node;
        if (other != node || graph->is_directed) {
            WP_TRY(set_end(editor, other, reverse_direction(graph, direction), (wp_edge){node, NAN},
                           budget));
        }
    }
    wp_node_page *page = NULL;
    WP_TRY(writable_page(editor, node, budget, &page));
    graph->edge_count -= wp_degree(list);
    put_list(editor, page, node, direction, NULL);
    return WP_OK;
}

wp_status wp_graph_remove_node(wp_graph_editor *editor, uint32_t node, size_t *budget)
{
    WP_ASSERT(wp_node_exists(&editor->graph->pages, node));
    WP_TRY(remove_edges(editor, node, WP_FORWARD, budget));
    WP_TRY(remove_edges(editor, node, WP_BACKWARD, budget));
    editor->graph->node_count--;
    editor->graph->components.has_stale_components = true;
    return set_point(editor, node, (wp_point){NAN, NAN}, budget);
}

/* For assertions: whether the edges in the edited pages each lie within one component. */
static bool are_components_valid(const wp_graph_editor *editor)
{
    const wp_node_graph *graph = editor->graph;
    size_t edges_left = MOST_VALIDATED_EDGES;
    WP_EACH_UNSHARED_BLOCK (page, &editor->old_pages, &graph->pages) {
        for (size_t node = page * WP_NODES_A_PAGE; node / WP_NODES_A_PAGE == page; node++) {
            const wp_edge_list *list = wp_node_graph_edges(graph, node, WP_FORWARD);
            for (size_t i = 0; i < wp_degree(list) && edges_left > 0; i++, edges_left--) {
                if (wp_components_at(&graph->components, (uint32_t)node) !=
                    wp_components_at(&graph->components, list->edges[i].node)) {
                    return false;
                }
            }
        }
    }
    return true;
}

wp_status wp_graph_editor_finish(wp_graph_editor *editor, size_t *budget)
{
    wp_node_graph *graph = editor->graph;
    bool needs_compaction = wp_components_need_compaction(&graph->components);
    size_t deferred_work = wp_node_index_backlog(&graph->index, graph->span) * SORTING_PRICE +
                           (needs_compaction ? (graph->span + graph->edge_count) * EDGE_PRICE : 0) +
                           (editor->has_shrunk ? graph->pages.count : 0);
    WP_TRY(
        wp_spend(budget, deferred_work < MOST_DEFERRED_WORK ? deferred_work : MOST_DEFERRED_WORK));
    if (editor->has_shrunk) {
        graph->extremes = wp_pages_extremes(&graph->pages);
    }
    WP_TRY(wp_node_index_extend(&graph->index, &graph->pages, graph->span));
    if (needs_compaction) {
        WP_TRY(wp_node_graph_find_components(graph));
    }
    WP_ASSERT(are_components_valid(editor));
    wp_node_graph_seal(graph);
    return WP_OK;
}

void wp_graph_editor_free(wp_graph_editor *editor)
{
    wp_ref_release(editor->graph);
    wp_blocks_destroy(&editor->old_pages);
    editor->graph = NULL;
}
