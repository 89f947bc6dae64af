#include "index/hub_labels/graph_index.h"

#include "graph/route.h"
#include "index/found_chain.h"
#include "index/hub_labels/csr.h"
#include "search/links/linked_graph.h"

typedef struct graph_index {
    wp_index index;
    wp_hubs *hubs;
} graph_index;

/* Removes loops from the chain. Where edges cost nothing, the paths to a hub and from it may share
 * nodes. */
static wp_status cut_loops(wp_search *search, size_t node_count)
{
    size_t *last_seen = wp_search_scratch(search, node_count, sizeof *last_seen);
    WP_TRY_ALLOC(last_seen);
    wp_node *chain = search->chain.items;
    for (size_t i = 0; i < search->chain.count; i++) {
        last_seen[chain[i]] = i;
    }
    size_t kept = 0;
    for (size_t i = 0; i < search->chain.count; i = last_seen[chain[i]] + 1) {
        chain[kept++] = chain[i];
    }
    search->chain.count = kept;
    return WP_OK;
}

/* Sets `holds` if the chain costs a stricter search no more than `cost`, which the index gave. */
static wp_status still_holds(wp_search *search, double cost, bool *holds)
{
    wp_graph *graph = search->state;
    wp_edge *edges = wp_arena_allocate(&search->arena, graph->max_degree, sizeof *edges);
    WP_TRY_ALLOC(edges);
    const wp_node *chain = search->chain.items;
    double total = 0;
    for (size_t i = 1; i < search->chain.count && isfinite(total); i++) {
        double least = INFINITY;
        for (size_t j = graph->expand(graph, chain[i - 1], chain[i - 1], edges); j-- > 0;) {
            least = edges[j].node == chain[i] ? edges[j].cost : least;
        }
        total += least;
    }
    *holds = total <= wp_cost_ceiling(cost);
    return WP_OK;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    (void)budget;
    const graph_index *labelled = (const graph_index *)search->options.index;
    wp_edge ends[] = {{search->start.index, 0}, {search->goal.index, 0}};
    wp_hub_query query = {{&ends[0], &ends[1]}, {1, 1}, INFINITY};
    WP_TRY(wp_hubs_find(labelled->hubs, &query, search));
    WP_TRY(cut_loops(search, ((const wp_node_graph *)labelled->index.space)->span));
    search->expanded += WP_COUNT(ends);
    wp_outcome outcome = wp_outcome_of_cost(search, query.cost);
    /* Components ignore the directions of edges, so only an online search can tell how near to the
     * goal a partial path gets. */
    bool holds = outcome == WP_FOUND || !search->options.partial;
    if (outcome == WP_FOUND &&
        (search->options.is_stricter || search->space != labelled->index.space)) {
        WP_TRY(still_holds(search, query.cost, &holds));
    }
    search->outcome = outcome;
    return holds ? WP_OK : wp_search_go_online(search);
}

static wp_status start(const wp_index *index, wp_search *search)
{
    static const wp_search_ops search_ops = {step, wp_trace_found_chain};
    const wp_node_pages *pages = &((const wp_node_graph *)index->space)->pages;
    /* On another space a link's end may have moved to another node, and so open a route that the
     * index does not know. */
    if (search->space != index->space &&
        (search->options.movement.offmesh_links || !wp_node_exists(pages, search->start.index) ||
         !wp_node_exists(pages, search->goal.index))) {
        return wp_search_go_online(search);
    }
    wp_graph *graph = wp_node_graph_route(search->space, search);
    WP_TRY_ALLOC(graph);
    if (search->options.movement.offmesh_links) {
        WP_TRY(wp_add_links(search, &graph));
    }
    search->search_ops = &search_ops;
    search->state = graph;
    search->optimal = true;
    return WP_OK;
}

static wp_status join_end(void *context, wp_direction side, size_t end, wp_joins *joins)
{
    const wp_location *const *lists = context;
    WP_TRY_ALLOC(WP_PUSH(joins, (wp_edge){lists[side][end].index, 0}));
    return WP_OK;
}

static wp_status find_costs(const wp_index *index, const wp_location *sources, size_t source_count,
                            const wp_location *targets, size_t target_count, double *costs)
{
    const wp_location *lists[] = {sources, targets};
    return wp_hubs_costs(((const graph_index *)index)->hubs, join_end, (void *)lists, source_count,
                         target_count, costs);
}

static void destroy(wp_index *index)
{
    wp_hubs_destroy(((graph_index *)index)->hubs);
}

static wp_status append_edges(const void *context, wp_node node, wp_joins *edges, uint64_t *work)
{
    const wp_index *index = context;
    const wp_edge_list *list =
        wp_node_graph_edges((const wp_node_graph *)index->space, node, WP_FORWARD);
    *work += wp_degree(list);
    for (size_t i = 0; i < wp_degree(list); i++) {
        WP_TRY_ALLOC(WP_PUSH(edges, list->edges[i]));
    }
    const wp_offmesh_links *offmesh_links = index->movement.offmesh_links;
    uint32_t end = offmesh_links ? wp_offmesh_links_first_end(offmesh_links, node) : WP_NO_END;
    if (end == WP_NO_END) {
        return WP_OK;
    }
    WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, WP_FORWARD)
    {
        wp_edge edge = {offmesh_links->ends[offmesh_link->to].index,
                        wp_offmesh_link_cost(offmesh_link, &index->movement.prices)};
        if (!isinf(edge.cost)) {
            WP_TRY_ALLOC(WP_PUSH(edges, edge));
        }
    }
    return WP_OK;
}

static wp_status build(graph_index *labelled, wp_index_budget budget)
{
    const wp_node_graph *graph = (const wp_node_graph *)labelled->index.space;

    wp_edge_source source = {graph->span, graph->is_directed, append_edges, &labelled->index};
    source.is_directed |= wp_has_directed_link(labelled->index.movement.offmesh_links);
    WP_TRY(wp_hubs_build_implicit(&labelled->hubs, &source, &budget));
    wp_ref_add_bytes(labelled, wp_hubs_bytes(labelled->hubs));
    return WP_OK;
}

wp_status wp_graph_index_build(wp_index **index, const wp_space *space, const wp_movement *movement,
                               const wp_index_budget *budget)
{
    static const wp_index_methods methods = {start, find_costs, destroy};
    if (space->methods->type != WP_TYPE_NODE_GRAPH || ((const wp_node_graph *)space)->barriers) {
        return WP_NOT_INDEXED;
    }
    graph_index *labelled = wp_index_create(sizeof *labelled, &methods, space, movement);
    WP_TRY_ALLOC(labelled);
    return wp_index_deliver(index, &labelled->index, build(labelled, *budget));
}
