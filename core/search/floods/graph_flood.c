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
        count += isfinite(edges[count].cost) != 0;
    }
    return count;
}

static wp_edge *make_room_for_edges(const wp_graph_flood *own)
{
    const wp_offmesh_links *offmesh_links = own->flood.options.movement.offmesh_links;
    return wp_allocate(own->graph->max_degree + (offmesh_links ? offmesh_links->count : 0),
                       sizeof(wp_edge));
}

static wp_status observe(wp_positions *points, const wp_graph *graph, wp_node node)
{
    return WP_PUSH(points, (wp_position){graph->point_of(graph, node)}) ? WP_OK : WP_NO_MEMORY;
}

WP_INLINE wp_status offer(wp_graph_flood *own, wp_node node, wp_node parent, double cost)
{
    const wp_record *known = wp_nodes_at(&own->nodes, node);
    bool is_seen = wp_record_is_seen(&own->nodes, known);
    if ((is_seen && cost >= known->cost) || cost > wp_cost_ceiling(own->flood.options.max_cost)) {
        return WP_OK;
    }
    wp_record *record = wp_nodes_write(&own->nodes, node);
    WP_TRY_ALLOC(record && wp_heap_reserve(&own->open, 1));
    *record = (wp_record){.cost = cost, .parent = parent, .stamp = own->nodes.stamp};
    wp_heap_push(&own->open, wp_heap_key_of(cost, node));
    wp_observer *observer = own->flood.observer;
    return observer && !is_seen ? observe(&observer->opened, own->graph, node) : WP_OK;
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
    const wp_record *record = wp_nodes_at(&flood->nodes, node);
    return wp_record_is_closed(&flood->nodes, record) ? record : NULL;
}

static bool knows_enough(wp_graph_flood *own)
{
    while (own->wanted.count > 0 && wp_graph_flood_record(own, WP_LAST(&own->wanted))) {
        own->wanted.count--;
    }
    return own->open.count == 0 || (own->flood.options.wanted_count > 0 && own->wanted.count == 0);
}

static wp_status ask_next(wp_graph_flood *own)
{
    wp_node node = (wp_node)own->asked_count++;
    size_t target = 0;
    return own->graph->is_goal(own->graph, node, &target) ? wp_graph_flood_seed(own, node, 0)
                                                          : WP_OK;
}

static wp_status close_next(wp_graph_flood *own)
{
    /* A node that got cheaper was queued again; its older keys are passed over here. */
    wp_node node = (wp_node)wp_heap_pop(&own->open);
    wp_record *record = wp_nodes_at(&own->nodes, node);
    if (wp_record_is_closed(&own->nodes, record)) {
        return WP_OK;
    }
    record->stamp++;
    own->flood.expanded++;
    WP_TRY(own->flood.observer ? observe(&own->flood.observer->closed, own->graph, node) : WP_OK);
    double cost = record->cost;
    size_t count = expand(&own->flood, own->graph, node, own->edges);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(offer(own, own->edges[i].node, node, cost + own->edges[i].cost));
    }
    return WP_OK;
}

static void free_scratch(wp_graph_flood *own)
{
    WP_ARRAY_FREE(&own->open);
    WP_ARRAY_FREE(&own->wanted);
    wp_free(own->edges);
    own->edges = NULL;
}

static wp_status step(wp_flood *flood, wp_budget budget)
{
    wp_graph_flood *own = (wp_graph_flood *)flood;
    uint64_t before = flood->expanded;
    own->graph->extra_work = 0;
    while (!flood->is_done && flood->expanded - before < budget.expansions &&
           budget.work-- > own->graph->extra_work) {
        if (own->graph->is_goal && own->asked_count < own->graph->node_count) {
            WP_TRY(ask_next(own));
        } else if (knows_enough(own)) {
            flood->is_done = true;
            free_scratch(own);
        } else {
            WP_TRY(close_next(own));
        }
    }
    size_t bytes = wp_nodes_held_bytes(&own->nodes);
    wp_ref_add_bytes(own, bytes - own->declared_bytes);
    own->declared_bytes = bytes;
    return WP_OK;
}

static wp_status list_node(const wp_graph_flood *own, wp_node node, const wp_record *record,
                           wp_reaches *reaches)
{
    WP_TRY_ALLOC(
        !wp_record_is_closed(&own->nodes, record) ||
        WP_PUSH(reaches, (wp_reach){node, own->graph->point_of(own->graph, node), record->cost}));
    return WP_OK;
}

static wp_status list(const wp_flood *flood, wp_reaches *reaches)
{
    const wp_graph_flood *own = (const wp_graph_flood *)flood;
    const wp_nodes *nodes = &own->nodes;
    for (size_t i = 0; i < nodes->slot_count; i++) {
        WP_TRY(list_node(own, nodes->slots[i].node, &nodes->slots[i].record, reaches));
    }
    for (size_t page = 0; page < nodes->pages.count; page++) {
        const wp_record *records = nodes->pages.items[page];
        for (size_t i = 0; records != wp_blank_page && i < WP_PAGE_NODES; i++) {
            WP_TRY(list_node(own, (wp_node)(page * WP_PAGE_NODES + i), &records[i], reaches));
        }
    }
    return WP_OK;
}

/* Expanding writes to the graph, and other threads may be here too, so it takes a copy. */
static wp_status moves(const wp_flood *flood, uint32_t index, wp_indices *indices)
{
    const wp_graph_flood *own = (const wp_graph_flood *)flood;
    wp_graph *graph = wp_allocate(own->graph_bytes, 1);
    wp_edge *edges = make_room_for_edges(own);
    bool has_memory = graph && edges;
    size_t count =
        has_memory ? expand(flood, memcpy(graph, own->graph, own->graph_bytes), index, edges) : 0;
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = WP_PUSH(indices, edges[i].node);
    }
    wp_free(graph);
    wp_free(edges);
    return has_memory ? WP_OK : WP_NO_MEMORY;
}

static void destroy(wp_flood *flood)
{
    wp_graph_flood *own = (wp_graph_flood *)flood;
    free_scratch(own);
    wp_nodes_free(&own->nodes);
}

wp_graph_flood *wp_graph_flood_create(const wp_space *space, const wp_flood_options *options,
                                      const wp_graph *graph, size_t graph_bytes,
                                      wp_flood_read *read)
{
    wp_graph_flood *own = wp_flood_create(sizeof *own + graph_bytes, NULL, space, options);
    if (!own) {
        return NULL;
    }
    own->methods = (wp_flood_methods){
        .step = step, .read = read, .list = list, .moves = moves, .destroy = destroy};
    own->flood.methods = &own->methods;
    own->flood.is_exact = !graph->approximate;
    own->graph = memcpy(own + 1, graph, graph_bytes);
    own->graph_bytes = graph_bytes;
    own->edges = make_room_for_edges(own);
    bool is_sparse =
        graph->sparse || (isfinite(options->max_cost) && graph->node_count > MOST_PAGED_NODES);
    if (!own->edges || wp_nodes_begin(&own->nodes, graph->node_count, is_sparse) != WP_OK) {
        wp_flood_release(&own->flood);
        return NULL;
    }
    return own;
}
