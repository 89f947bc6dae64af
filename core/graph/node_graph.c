#include "graph/node_graph.h"

#include "base/containers/union_find.h"
#include "geometry/rounding.h"
#include "graph/building.h"
#include "graph/route.h"

enum {
    LABEL_BITS = 8,
    LABELS_A_BLOCK = 1 << LABEL_BITS
};

typedef struct nearest_query {
    const wp_node_graph *graph;
    wp_point point;
    uint32_t component;
    wp_nearest *nearest;
} nearest_query;

/* Ties are kept in the order of their indices, and the greatest are dropped, so the result does
 * not depend on the order of the visits. */
static double offer_node(void *context, uint32_t node)
{
    const nearest_query *query = context;
    wp_nearest *nearest = query->nearest;
    wp_location found = {.ground = WP_GROUND_WALKABLE,
                         .point = wp_node_point(&query->graph->pages, node),
                         .index = node};
    double distance = wp_distance(query->point, found.point);
    if (distance > nearest->distance) {
        return nearest->distance;
    }
    if (wp_barriers_block_node(query->graph->barriers, node)) {
        if (nearest->names_node && distance < nearest->distance) {
            nearest->count = 0;
            nearest->distance = distance;
        }
        return nearest->distance;
    }
    found.component = wp_components_at(&query->graph->components, node);
    if (query->component != WP_ANY_COMPONENT && query->component != found.component) {
        return nearest->distance;
    }
    for (size_t i = 0; distance == nearest->distance && i < nearest->count; i++) {
        if (found.index < nearest->ties[i].index) {
            wp_location later = nearest->ties[i];
            nearest->ties[i] = found;
            found = later;
        }
    }
    wp_nearest_offer(nearest, &found, distance, 0);
    return nearest->distance;
}

static void find_nearest(const wp_space *space, wp_position position, uint32_t component,
                         wp_nearest *nearest)
{
    const wp_node_graph *graph = (const wp_node_graph *)space;
    nearest_query query = {graph, position.point, component, nearest};
    wp_node_index_search(&graph->index, &graph->pages, graph->span, position.point,
                         nearest->distance, offer_node, &query);
}

static double allowance(const wp_space *space, wp_point point)
{
    wp_box bounds = wp_node_graph_bounds((const wp_node_graph *)space);
    return wp_rounding_allowance(&bounds, point);
}

static wp_location locate(const wp_space *space, wp_position position, uint32_t component)
{
    wp_point point = position.point;
    (void)component;
    wp_nearest nearest = {.distance = allowance(space, point), .names_node = true};
    find_nearest(space, position, WP_ANY_COMPONENT, &nearest);
    if (nearest.count > 0) {
        return nearest.ties[0];
    }
    wp_box bounds = wp_node_graph_bounds((const wp_node_graph *)space);
    bool is_outside = wp_box_distance_squared(&bounds, point) > 0;
    return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
}

static wp_status deliver(wp_space **space, wp_node_graph *graph, wp_status status)
{
    wp_node_graph_seal(graph);
    return wp_space_deliver(space, &graph->space, status);
}

static wp_status make_exact(const wp_space *space, wp_space **exact)
{
    wp_node_graph *graph = wp_node_graph_copy((const wp_node_graph *)space);
    WP_TRY_ALLOC(graph);
    return deliver(exact, graph, wp_node_graph_find_components(graph));
}

static void destroy(wp_space *space)
{
    wp_node_graph *graph = (wp_node_graph *)space;
    wp_blocks_destroy(&graph->pages);
    wp_box_forest_truncate(&graph->index, 0);
    wp_components_destroy(&graph->components);
    wp_ref_release(graph->barriers);
}

static const wp_space_methods methods = {.type = WP_TYPE_NODE_GRAPH,
                                         .locate = locate,
                                         .nearest = find_nearest,
                                         .allowance = allowance,
                                         .start = wp_node_graph_start,
                                         .flood = wp_node_graph_flood,
                                         .make_exact = make_exact,
                                         .destroy = destroy};

static wp_status build(wp_node_graph *graph, const wp_points *nodes, const wp_network_edges *edges)
{
    WP_TRY(wp_build_pages(graph, nodes, edges));
    WP_TRY(wp_node_index_extend(&graph->index, &graph->pages, graph->span));
    return wp_node_graph_find_components(graph);
}

wp_status wp_node_graph_create(wp_space **space, const wp_points *nodes,
                               const wp_network_edges *edges, bool is_directed)
{
    wp_node_graph *graph = wp_space_create(sizeof *graph, &methods);
    WP_TRY_ALLOC(graph);
    graph->is_directed = is_directed;
    return deliver(space, graph, build(graph, nodes, edges));
}

wp_status wp_node_graph_apply_overlay(wp_space **overlaid, const wp_space *space,
                                      const wp_query_overlay *overlay)
{
    wp_location from = overlay->from
                           ? locate(space, (wp_position){*overlay->from}, WP_ANY_COMPONENT)
                           : (wp_location){.ground = WP_GROUND_OUTSIDE};
    wp_node_graph *graph = wp_node_graph_copy((const wp_node_graph *)wp_space_best_known(space));
    WP_TRY_ALLOC(graph);
    graph->components.has_stale_components = true;
    return deliver(overlaid, graph,
                   wp_barriers_create(&graph->barriers, &graph->pages, wp_node_graph_bounds(graph),
                                      from.ground == WP_GROUND_WALKABLE ? from.index : WP_NO_NODE,
                                      overlay));
}

wp_box wp_node_graph_bounds(const wp_node_graph *graph)
{
    return graph->node_count > 0 ? graph->extremes.box : (wp_box){0};
}

bool wp_node_graph_next_edge(const wp_node_graph *graph, wp_edge_cursor *cursor)
{
    for (uint32_t from = cursor->edge.from; from < graph->span; from++, cursor->next_place = 0) {
        const wp_edge_list *list = wp_node_graph_edges(graph, from, WP_FORWARD);
        while (cursor->next_place < wp_degree(list)) {
            wp_edge edge = list->edges[cursor->next_place++];
            if (graph->is_directed || from <= edge.node) {
                cursor->edge = (wp_network_edge){from, edge.node, edge.cost};
                return true;
            }
        }
    }
    return false;
}

wp_node_graph *wp_node_graph_copy(const wp_node_graph *old)
{
    wp_node_graph *graph = wp_space_create(sizeof *graph, &methods);
    if (graph) {
        wp_ref_mark_edited(graph);
        graph->is_directed = old->is_directed;
        graph->span = old->span;
        graph->node_count = old->node_count;
        graph->edge_count = old->edge_count;
        graph->max_degree = old->max_degree;
        graph->extremes = old->extremes;
        graph->pages = wp_blocks_share(&old->pages);
        graph->list_footprint = old->list_footprint;
        graph->index = wp_box_forest_share(&old->index);
        graph->components = wp_components_share(&old->components);
        graph->barriers = wp_ref_retain(old->barriers);
    }
    return graph;
}

static double size_of_node(const void *context, size_t node)
{
    const wp_node_graph *graph = context;
    return wp_node_exists(&graph->pages, node) &&
           !wp_barriers_block_node(graph->barriers, (uint32_t)node);
}

static bool joins(const wp_node_graph *graph, wp_network_edge edge)
{
    const wp_barriers *barriers = graph->barriers;
    int64_t work = 0;
    return !barriers || !wp_barriers_block_edge(barriers, edge.from, edge.to, &work) ||
           (!graph->is_directed && !wp_barriers_block_edge(barriers, edge.to, edge.from, &work));
}

/* `sets` has room for whole blocks. */
static wp_status find_components(wp_node_graph *graph, uint32_t *sets, size_t block_count)
{
    for (uint32_t node = 0; node < graph->span; node++) {
        sets[node] = node;
    }
    for (wp_edge_cursor at = {0}; wp_node_graph_next_edge(graph, &at);) {
        if (joins(graph, at.edge)) {
            wp_union_find_unite(sets, at.edge.from, at.edge.to);
        }
    }
    wp_components *components = &graph->components;
    wp_components_destroy(components);
    WP_TRY(wp_components_create(components, block_count, LABEL_BITS));
    components->is_remade = wp_ref_footprint(graph).edited_bytes > 0;
    WP_TRY(wp_components_number(components, sets, graph->span, size_of_node, graph));
    for (size_t i = 0; i < block_count; i++) {
        WP_TRY(wp_blocks_store(&components->blocks, i, sets + i * LABELS_A_BLOCK));
    }
    return WP_OK;
}

wp_status wp_node_graph_find_components(wp_node_graph *graph)
{
    size_t block_count = (graph->span + LABELS_A_BLOCK - 1) / LABELS_A_BLOCK;
    uint32_t *sets = wp_allocate_zeroed(block_count * LABELS_A_BLOCK, sizeof *sets);
    WP_TRY_ALLOC(sets);
    wp_status status = find_components(graph, sets, block_count);
    wp_free(sets);
    return status;
}

void wp_node_graph_seal(wp_node_graph *graph)
{
    graph->space.footprint = graph->list_footprint;
    wp_footprint_add(&graph->space.footprint, wp_blocks_footprint(&graph->pages));
    wp_footprint_add(&graph->space.footprint, wp_box_forest_footprint(&graph->index));
    wp_footprint_add(&graph->space.footprint, wp_ref_footprint(graph->barriers));
    wp_components_report(&graph->components, &graph->space);
}
