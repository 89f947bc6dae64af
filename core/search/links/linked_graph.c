#include "search/links/linked_graph.h"

#include "search/links/link_heuristic.h"

typedef struct linked_graph {
    wp_graph graph;
    wp_graph *inner;
    wp_search *search;
    const wp_offmesh_links *offmesh_links;
    wp_shortcuts shortcuts;
    wp_edge *edges; /* scratch for the inner graph's edges */
} linked_graph;

static const wp_graph *inner_of(const wp_graph *graph)
{
    return ((const linked_graph *)graph)->inner;
}

static uint32_t end_at(const linked_graph *linked, wp_node node)
{
    return wp_graph_end_at(linked->inner, linked->offmesh_links, node);
}

static wp_node node_of_end(const linked_graph *linked, uint32_t end)
{
    return wp_graph_node_of_end(linked->inner, linked->offmesh_links, end);
}

static double entry_cost_of(const linked_graph *linked, const wp_offmesh_link *offmesh_link)
{
    if (!linked->inner->entry_cost) {
        return 0;
    }
    return linked->inner->entry_cost(linked->inner, node_of_end(linked, offmesh_link->from),
                                     node_of_end(linked, offmesh_link->to));
}

static double cost_of(const linked_graph *linked, const wp_offmesh_link *offmesh_link)
{
    return wp_offmesh_link_cost(offmesh_link, &linked->search->options.movement.prices) +
           entry_cost_of(linked, offmesh_link);
}

/* The place of the edge to that node, or else `count`. */
static size_t find_edge(const wp_edge *edges, size_t count, wp_node node)
{
    size_t place = 0;
    while (place < count && edges[place].node != node) {
        place++;
    }
    return place;
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    const linked_graph *linked = (const linked_graph *)graph;
    const wp_path_options *options = &linked->search->options;
    uint32_t end = end_at(linked, node);
    linked->inner->extra_work = 0;
    size_t count =
        linked->inner->expand(linked->inner, node, end == WP_NO_END ? parent : node, edges);
    graph->extra_work += linked->inner->extra_work;
    if (end == WP_NO_END) {
        return count;
    }
    WP_OFFMESH_LINKS_EACH(offmesh_link, linked->offmesh_links, end, options->direction)
    {
        wp_edge edge = {node_of_end(linked, wp_offmesh_link_exit(offmesh_link, options->direction)),
                        cost_of(linked, offmesh_link)};
        size_t place = find_edge(edges, count, edge.node);
        if (edge.cost < (place < count ? edges[place].cost : INFINITY)) {
            edges[place] = edge;
            count += place == count;
        }
    }
    return count;
}

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    return inner_of(graph)->point_of(inner_of(graph), node);
}

static double height_of(const wp_graph *graph, wp_node node)
{
    return inner_of(graph)->height_of(inner_of(graph), node);
}

static double estimate(const wp_graph *graph, wp_node node)
{
    wp_point point = point_of(graph, node);
    return wp_min(
        inner_of(graph)->estimate(inner_of(graph), node),
        wp_shortcuts_bound(&((const linked_graph *)graph)->shortcuts, (wp_box){point, point}));
}

static double estimate_end(const void *context, uint32_t end)
{
    const linked_graph *linked = context;
    return linked->inner->estimate(linked->inner, node_of_end(linked, end));
}

static bool is_goal(const wp_graph *graph, wp_node node, size_t *target)
{
    return inner_of(graph)->is_goal(inner_of(graph), node, target);
}

static double shortfall(const wp_graph *graph, wp_node node)
{
    return inner_of(graph)->shortfall(inner_of(graph), node);
}

/* The off-mesh link that `expand` made the edge of, or NULL if it is the inner graph's. */
static const wp_offmesh_link *find_offmesh_link(const linked_graph *linked, wp_node node,
                                                wp_node next)
{
    const wp_path_options *options = &linked->search->options;
    uint32_t end = end_at(linked, node);
    if (end == WP_NO_END) {
        return NULL;
    }
    size_t count = linked->inner->expand(linked->inner, node, node, linked->edges);
    size_t place = find_edge(linked->edges, count, next);
    double least = place < count ? linked->edges[place].cost : INFINITY;
    const wp_offmesh_link *found = NULL;
    WP_OFFMESH_LINKS_EACH(offmesh_link, linked->offmesh_links, end, options->direction)
    {
        double cost = cost_of(linked, offmesh_link);
        if (cost < least &&
            node_of_end(linked, wp_offmesh_link_exit(offmesh_link, options->direction)) == next) {
            least = cost;
            found = offmesh_link;
        }
    }
    return found;
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    const linked_graph *linked = (const linked_graph *)graph;
    wp_search *search = linked->search;
    bool is_forward = search->options.direction == WP_FORWARD;
    wp_path_clear(&search->joined, path->detail);
    for (size_t first = 0, end = 1; end <= count; end++) {
        const wp_offmesh_link *offmesh_link =
            end < count
                ? find_offmesh_link(linked, chain[end - is_forward], chain[end - !is_forward])
                : NULL;
        if (!offmesh_link && end < count) {
            continue;
        }
        wp_path_clear(path, path->detail);
        WP_TRY(linked->inner->refine(linked->inner, chain + first, end - first, path));
        WP_TRY(wp_path_append(&search->joined, path));
        if (offmesh_link) {
            WP_TRY(wp_path_take_link(&search->joined, offmesh_link->link->id, offmesh_link->length,
                                     cost_of(linked, offmesh_link)));
        }
        first = end;
    }
    wp_search_take_joined(search);
    return WP_OK;
}

wp_status wp_add_links(wp_search *search, wp_graph **graph)
{
    const wp_path_options *options = &search->options;
    wp_graph *inner = *graph;
    linked_graph *linked = wp_arena_allocate(&search->arena, 1, sizeof *linked);
    wp_edge *edges = wp_arena_allocate(&search->arena, inner->max_degree, sizeof *edges);
    WP_TRY_ALLOC(linked && edges);
    *linked =
        (linked_graph){*inner, inner, search, options->movement.offmesh_links, .edges = edges};
    linked->shortcuts = wp_shortcuts_find(&options->movement, options->direction, inner->least_rate,
                                          estimate_end, linked);
    linked->graph.expand = expand;
    linked->graph.estimate = estimate;
    linked->graph.point_of = point_of;
    linked->graph.height_of = inner->height_of ? height_of : NULL;
    linked->graph.refine = refine;
    linked->graph.is_goal = inner->is_goal ? is_goal : NULL;
    linked->graph.shortfall = shortfall;
    linked->graph.max_degree += linked->offmesh_links->count;
    *graph = &linked->graph;
    return WP_OK;
}
