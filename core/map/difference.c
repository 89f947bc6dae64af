#include "map/difference.h"

#include <stdlib.h>

#include "graph/node_graph.h"

static uint64_t order_of(const wp_run *run)
{
    return (uint64_t)run->terrain << 32 | (uint64_t)run->first.y << 16 | (uint64_t)run->first.x;
}

static int compare_runs(const void *a, const void *b)
{
    return (order_of(a) > order_of(b)) - (order_of(a) < order_of(b));
}

static bool continues(const wp_run *run, const wp_run *next)
{
    return order_of(run) + run->length == order_of(next);
}

static wp_status list_in_tile(wp_runs *runs, const wp_cells *before, const wp_cells *after,
                              size_t tile)
{
    uint32_t changed[WP_TILE_CELLS];
    size_t count = wp_cells_list_changes(before, after, tile, changed);
    for (size_t i = 0; i < count; i++) {
        wp_run run = {wp_cell_at(&after->layout, changed[i]), 1,
                      wp_cells_terrain(after, changed[i])};
        if (i > 0 && continues(&WP_LAST(runs), &run)) {
            WP_LAST(runs).length++;
        } else {
            WP_TRY_ALLOC(WP_PUSH(runs, run));
        }
    }
    return WP_OK;
}

/* Appends what must be painted on `before` to make `after`. */
static wp_status list_runs(wp_runs *runs, const wp_cells *before, const wp_cells *after)
{
    size_t first = runs->count;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        WP_TRY(list_in_tile(runs, before, after, tile));
    }
    if (runs->count == first) {
        return WP_OK;
    }
    qsort(runs->items + first, runs->count - first, sizeof(wp_run), compare_runs);
    size_t last = first;
    for (size_t i = first + 1; i < runs->count; i++) {
        if (continues(&runs->items[last], &runs->items[i])) {
            runs->items[last].length += runs->items[i].length;
        } else {
            runs->items[++last] = runs->items[i];
        }
    }
    runs->count = last + 1;
    return WP_OK;
}

/* Appends the edges of `list`, which leave the node `from`, that `other` lacks. With `or_differ`
 * it also appends those that `other` has at another cost. Edges to a removed node are left out,
 * since they go with that node. */
static wp_status list_edges(wp_network_edges *found, const wp_node_graph *after, uint32_t from,
                            const wp_edge_list *list, const wp_edge_list *other, bool or_differ)
{
    for (size_t i = 0; list != other && i < wp_degree(list); i++) {
        wp_edge edge = list->edges[i];
        const wp_edge *twin = wp_edge_to(other, edge.node);
        if ((!twin || (or_differ && twin->cost != edge.cost)) &&
            (after->is_directed || from <= edge.node) && wp_node_exists(&after->pages, edge.node)) {
            WP_TRY_ALLOC(WP_PUSH(found, (wp_network_edge){from, edge.node, edge.cost}));
        }
    }
    return WP_OK;
}

static wp_status compare_node(wp_difference *difference, const wp_node_graph *before,
                              const wp_node_graph *after, uint32_t node)
{
    bool is_new = node >= before->span;
    bool exists = wp_node_exists(&after->pages, node);
    if (is_new) {
        WP_TRY_ALLOC(WP_PUSH(&difference->added_nodes,
                             exists ? wp_node_point(&after->pages, node) : (wp_point){0, 0}));
    }
    if (!exists) {
        bool has_gone = is_new || wp_node_exists(&before->pages, node);
        if (has_gone) {
            WP_TRY_ALLOC(WP_PUSH(&difference->removed_nodes, node));
        }
        return WP_OK;
    }
    const wp_edge_list *old = is_new ? NULL : wp_node_graph_edges(before, node, WP_FORWARD);
    const wp_edge_list *now = wp_node_graph_edges(after, node, WP_FORWARD);
    WP_TRY(list_edges(&difference->removed_edges, after, node, old, now, false));
    return list_edges(&difference->added_edges, after, node, now, old, true);
}

static wp_status compare_graphs(wp_difference *difference, const wp_node_graph *before,
                                const wp_node_graph *after)
{
    WP_EACH_UNSHARED_BLOCK (page, &before->pages, &after->pages) {
        size_t end = (page + 1) * WP_NODES_A_PAGE;
        for (size_t node = page * WP_NODES_A_PAGE; node < end && node < after->span; node++) {
            WP_TRY(compare_node(difference, before, after, (uint32_t)node));
        }
    }
    return WP_OK;
}

wp_status wp_difference_find(wp_difference *difference, const wp_map *before, const wp_map *after)
{
    WP_TRY(wp_features_compare(&before->links, &after->links, &difference->removed,
                               &difference->added));
    if (after->kind == WP_MAP_GRAPH) {
        return compare_graphs(difference, (const wp_node_graph *)before->source_space,
                              (const wp_node_graph *)after->source_space);
    }
    WP_TRY(list_runs(&difference->painted, &before->ground, &after->ground));
    return wp_features_compare(&before->features, &after->features, &difference->removed,
                               &difference->added);
}

void wp_difference_free(wp_difference *difference)
{
    WP_ARRAY_FREE(&difference->painted);
    WP_ARRAY_FREE(&difference->removed);
    WP_ARRAY_FREE(&difference->added);
    WP_ARRAY_FREE(&difference->added_nodes);
    WP_ARRAY_FREE(&difference->removed_nodes);
    WP_ARRAY_FREE(&difference->removed_edges);
    WP_ARRAY_FREE(&difference->added_edges);
}

wp_status wp_map_hidden_ground(const wp_map *map, wp_runs *runs)
{
    return list_runs(runs, &map->cells, &map->ground);
}
