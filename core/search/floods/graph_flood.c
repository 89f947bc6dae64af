#include "search/floods/graph_flood.h"

#include <string.h>

enum {
    /* On a larger graph, a flood with a budget may touch a page of records for each node. */
    MOST_PAGED_NODES = 1 << 16
};

/* Writes the graph's edges and then the links', and returns how many. */
static size_t expand(const wp_flood *flood, wp_graph *graph, wp_node node, wp_edge *edges)
{
    const wp_flood_options *options = &flood->options;
    const wp_offmesh_links *offmesh_links = options->movement.offmesh_links;
    size_t count = graph->expand(graph, node, node, edges);
    uint32_t end = offmesh_links ? wp_graph_end_at(graph, offmesh_links, node) : WP_NO_END;
    if (end == WP_NO_END) {
        return count;
    }
    WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, options->direction)
    {
        edges[count] =
            (wp_edge){wp_graph_node_of_end(graph, offmesh_links,
                                           wp_offmesh_link_exit(offmesh_link, options->direction)),
                      wp_offmesh_link_cost(offmesh_link, &options->movement.prices)};
        if (isfinite(edges[count].cost)) {
            count++;
        }
    }
    return count;
}

static wp_edge *make_room_for_edges(const wp_graph_flood *flood)
{
    const wp_offmesh_links *offmesh_links = flood->flood.options.movement.offmesh_links;
    return wp_allocate(flood->graph->max_degree + (offmesh_links ? offmesh_links->count : 0),
                       sizeof(wp_edge));
}

static wp_status observe(wp_positions *points, const wp_graph *graph, wp_node node)
{
    return WP_PUSH(points, (wp_position){graph->point_of(graph, node)}) ? WP_OK : WP_NO_MEMORY;
}

WP_INLINE wp_status offer(wp_graph_flood *flood, wp_node node, wp_node parent, double cost)
{
    if (cost > wp_cost_ceiling(flood->flood.options.max_cost)) {
        return WP_OK;
    }
    wp_observer *observer = flood->flood.observer;
    if (observer &&
        !wp_record_is_seen(&flood->dijkstra.nodes, wp_nodes_at(&flood->dijkstra.nodes, node))) {
        WP_TRY(observe(&observer->opened, flood->graph, node));
    }
    return wp_dijkstra_offer(&flood->dijkstra, node, parent, cost);
}

wp_status wp_graph_flood_seed(wp_graph_flood *flood, wp_node node, double cost)
{
    return offer(flood, node, node, cost);
}

wp_status wp_graph_flood_want(wp_graph_flood *flood, wp_node node)
{
    return WP_PUSH(&flood->wanted, node) ? WP_OK : WP_NO_MEMORY;
}

const wp_record *wp_graph_flood_record(const wp_graph_flood *flood, wp_node node)
{
    const wp_record *record = wp_nodes_at(&flood->dijkstra.nodes, node);
    return wp_record_is_closed(&flood->dijkstra.nodes, record) ? record : NULL;
}

static bool knows_enough(wp_graph_flood *flood)
{
    while (flood->wanted.count > 0 && wp_graph_flood_record(flood, WP_LAST(&flood->wanted))) {
        flood->wanted.count--;
    }
    return flood->dijkstra.open.count == 0 ||
           (flood->flood.options.wanted_count > 0 && flood->wanted.count == 0);
}

static wp_status ask_next(wp_graph_flood *flood)
{
    wp_node node = (wp_node)flood->asked_count++;
    size_t target = 0;
    return flood->graph->is_goal(flood->graph, node, &target) ? wp_graph_flood_seed(flood, node, 0)
                                                              : WP_OK;
}

static wp_status close_next(wp_graph_flood *flood)
{
    wp_node node = 0;
    double cost = 0;
    if (!wp_dijkstra_close(&flood->dijkstra, &node, &cost)) {
        return WP_OK;
    }
    flood->flood.expanded++;
    if (flood->flood.observer) {
        WP_TRY(observe(&flood->flood.observer->closed, flood->graph, node));
    }
    size_t count = expand(&flood->flood, flood->graph, node, flood->edges);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(offer(flood, flood->edges[i].node, node, cost + flood->edges[i].cost));
    }
    return WP_OK;
}

static void free_scratch(wp_graph_flood *flood)
{
    WP_ARRAY_FREE(&flood->dijkstra.open);
    WP_ARRAY_FREE(&flood->wanted);
    wp_free(flood->edges);
    flood->edges = NULL;
}

static wp_status step(wp_flood *base, wp_budget budget)
{
    wp_graph_flood *flood = (wp_graph_flood *)base;
    uint64_t before = base->expanded;
    flood->graph->extra_work = 0;
    while (!base->is_done && base->expanded - before < budget.expansions &&
           budget.work-- > flood->graph->extra_work) {
        if (flood->graph->is_goal && flood->asked_count < flood->graph->node_count) {
            WP_TRY(ask_next(flood));
        } else if (knows_enough(flood)) {
            base->is_done = true;
            free_scratch(flood);
        } else {
            WP_TRY(close_next(flood));
        }
    }
    size_t bytes = wp_nodes_held_bytes(&flood->dijkstra.nodes);
    wp_ref_add_bytes(flood, bytes - flood->declared_bytes);
    flood->declared_bytes = bytes;
    return WP_OK;
}

static wp_status list_node(const wp_graph_flood *flood, wp_node node, const wp_record *record,
                           wp_reaches *reaches)
{
    if (wp_record_is_closed(&flood->dijkstra.nodes, record)) {
        WP_TRY_ALLOC(WP_PUSH(
            reaches, (wp_reach){node, flood->graph->point_of(flood->graph, node), record->cost}));
    }
    return WP_OK;
}

static wp_status list(const wp_flood *base, wp_reaches *reaches)
{
    const wp_graph_flood *flood = (const wp_graph_flood *)base;
    const wp_nodes *nodes = &flood->dijkstra.nodes;
    for (size_t i = 0; i < nodes->slot_count; i++) {
        WP_TRY(list_node(flood, nodes->slots[i].node, &nodes->slots[i].record, reaches));
    }
    for (size_t page = 0; page < nodes->pages.count; page++) {
        const wp_record *records = nodes->pages.items[page];
        for (size_t i = 0; records != wp_blank_page && i < WP_PAGE_NODES; i++) {
            WP_TRY(list_node(flood, (wp_node)(page * WP_PAGE_NODES + i), &records[i], reaches));
        }
    }
    return WP_OK;
}

/* Expanding writes to the graph, and other threads may be reading this flood too, so it works on
 * a copy. */
static wp_status moves(const wp_flood *base, uint32_t index, wp_indices *indices)
{
    const wp_graph_flood *flood = (const wp_graph_flood *)base;
    wp_graph *graph = wp_allocate(flood->graph_bytes, 1);
    wp_edge *edges = make_room_for_edges(flood);
    bool has_memory = graph && edges;
    size_t count = has_memory
                       ? expand(base, memcpy(graph, flood->graph, flood->graph_bytes), index, edges)
                       : 0;
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = WP_PUSH(indices, edges[i].node);
    }
    wp_free(graph);
    wp_free(edges);
    return has_memory ? WP_OK : WP_NO_MEMORY;
}

static void destroy(wp_flood *base)
{
    wp_graph_flood *flood = (wp_graph_flood *)base;
    free_scratch(flood);
    wp_nodes_free(&flood->dijkstra.nodes);
}

wp_graph_flood *wp_graph_flood_create(const wp_space *space, const wp_flood_options *options,
                                      const wp_graph *graph, size_t graph_bytes,
                                      wp_flood_read *read)
{
    wp_graph_flood *flood = wp_flood_create(sizeof *flood + graph_bytes, NULL, space, options);
    if (!flood) {
        return NULL;
    }
    flood->methods = (wp_flood_methods){
        .step = step, .read = read, .list = list, .moves = moves, .destroy = destroy};
    flood->flood.methods = &flood->methods;
    flood->flood.is_exact = !graph->approximate;
    flood->graph = memcpy(flood + 1, graph, graph_bytes);
    flood->graph_bytes = graph_bytes;
    flood->edges = make_room_for_edges(flood);
    bool is_sparse =
        graph->sparse || (isfinite(options->max_cost) && graph->node_count > MOST_PAGED_NODES);
    if (!flood->edges ||
        wp_nodes_begin(&flood->dijkstra.nodes, graph->node_count, is_sparse) != WP_OK) {
        wp_flood_release(&flood->flood);
        return NULL;
    }
    return flood;
}
