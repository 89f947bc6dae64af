/* The part of draft.h that is for graphs. */
#include "map/draft.h"

static const wp_node_graph *graph_of(const wp_draft *draft)
{
    return draft->editor.graph ? draft->editor.graph
                               : (const wp_node_graph *)draft->map->source_space;
}

/* Prepares the draft for an edit at a point. */
static wp_status touch(wp_draft *draft, wp_point point)
{
    draft->is_changed = true;
    draft->touched = wp_box_with(draft->touched, point);
    return draft->editor.graph ? WP_OK
                               : wp_graph_editor_begin(&draft->editor, draft->map->source_space);
}

static wp_status touch_node(wp_draft *draft, uint32_t node)
{
    return touch(draft, wp_node_point(&graph_of(draft)->pages, node));
}

size_t wp_draft_node_span(const wp_draft *draft)
{
    return graph_of(draft)->span;
}

size_t wp_draft_edge_count(const wp_draft *draft)
{
    return graph_of(draft)->edge_count;
}

bool wp_draft_find_node(const wp_draft *draft, uint32_t node, wp_point *point)
{
    bool exists = wp_node_exists(&graph_of(draft)->pages, node);
    if (exists) {
        *point = wp_node_point(&graph_of(draft)->pages, node);
    }
    return exists;
}

wp_status wp_draft_add_node(wp_draft *draft, wp_point point)
{
    WP_TRY(touch(draft, point));
    return wp_graph_add_node(&draft->editor, point, &draft->budget);
}

wp_status wp_draft_add_edge(wp_draft *draft, wp_network_edge edge)
{
    WP_TRY(touch_node(draft, edge.from));
    WP_TRY(touch_node(draft, edge.to));
    return wp_graph_set_edge(&draft->editor, edge, &draft->budget);
}

static wp_status touch_neighbours(wp_draft *draft, uint32_t node, wp_direction direction)
{
    const wp_edge_list *list = wp_node_edges(&graph_of(draft)->pages, node, direction);
    WP_TRY(wp_spend(&draft->budget, wp_degree(list)));
    for (size_t i = 0; i < wp_degree(list); i++) {
        WP_TRY(touch_node(draft, list->edges[i].node));
    }
    return WP_OK;
}

wp_status wp_draft_remove_node(wp_draft *draft, uint32_t node)
{
    if (!wp_node_exists(&graph_of(draft)->pages, node)) {
        return WP_OK;
    }
    WP_TRY(touch_node(draft, node));
    WP_TRY(touch_neighbours(draft, node, WP_FORWARD));
    WP_TRY(touch_neighbours(draft, node, WP_BACKWARD));
    return wp_graph_remove_node(&draft->editor, node, &draft->budget);
}

wp_status wp_draft_remove_edge(wp_draft *draft, uint32_t from, uint32_t to)
{
    const wp_node_pages *pages = &graph_of(draft)->pages;
    if (!wp_node_exists(pages, from) || !wp_edge_to(wp_node_edges(pages, from, WP_FORWARD), to)) {
        return WP_OK;
    }
    return wp_draft_add_edge(draft, (wp_network_edge){from, to, NAN});
}
