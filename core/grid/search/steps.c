#include "grid/search/steps.h"

WP_INLINE size_t write_steps(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges,
                             bool prunes, bool is_plain)
{
    wp_move_model *move_model = &((wp_grid_graph *)base)->move_model;
    wp_cell cell = wp_cell_at(&move_model->layout, node);
    wp_cell before = wp_cell_at(&move_model->layout, parent);
    wp_cell last = {cell.x - before.x, cell.y - before.y};
    return wp_move_model_steps(move_model, node, prunes ? &last : NULL, is_plain, edges).count;
}

WP_WIDE static size_t expand(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges)
{
    return write_steps(base, node, parent, edges, false, true);
}

WP_WIDE static size_t expand_canonical(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges)
{
    return write_steps(base, node, parent, edges, true, true);
}

WP_WIDE static size_t expand_any(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges)
{
    wp_grid_graph *graph = (wp_grid_graph *)base;
    wp_grid_graph_count_work(graph);
    if (node != base->start &&
        wp_grid_stops(graph->grid, wp_cell_at(&graph->move_model.layout, node))) {
        return 0;
    }
    return write_steps(base, node, parent, edges, base->pruned, false);
}

static bool is_plain(const wp_grid_graph *graph)
{
    return wp_move_model_is_plain(&graph->move_model) && !graph->targets;
}

void wp_grid_use_steps(wp_grid_graph *graph)
{
    graph->graph.expand = is_plain(graph) ? expand : expand_any;
    graph->graph.max_degree = WP_MOST_STEPS;
}

void wp_grid_use_canonical_steps(wp_grid_graph *graph)
{
    wp_grid_use_steps(graph);
    graph->graph.pruned = graph->move_model.can_prune;
    if (graph->graph.pruned && is_plain(graph)) {
        graph->graph.expand = expand_canonical;
    }
}
