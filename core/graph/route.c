#include "graph/route.h"

#include "search/estimate.h"

typedef struct route {
    wp_graph graph;
    wp_node_pages pages;
    const wp_barriers *barriers;
    wp_direction direction;
    wp_direction lists; /* which to follow */
    wp_heuristic heuristic;
    wp_point goal;
    double rate; /* of the estimate: no edge costs less for its length */
} route;

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    return wp_node_point(&((const route *)graph)->pages, node);
}

static double estimate(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return r->rate * wp_estimate(r->heuristic, point_of(graph, node), r->goal);
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    const route *r = (const route *)graph;
    const wp_edge_list *list = wp_node_edges(&r->pages, node, r->lists);
    size_t count = wp_degree(list);
    for (size_t i = 0; i < count; i++) {
        edges[i] = list->edges[i];
    }
    graph->extra_work += (int64_t)count / 8;
    return count;
}

static size_t expand_narrowed(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    const route *r = (const route *)graph;
    bool is_forward = r->direction == WP_FORWARD;
    size_t count = expand(graph, node, parent, edges);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        wp_node other = edges[i].node;
        edges[kept] = edges[i];
        kept += !wp_barriers_block_edge(r->barriers, is_forward ? node : other,
                                        is_forward ? other : node, &graph->extra_work);
    }
    return kept;
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    const wp_node_pages *pages = &((const route *)graph)->pages;
    wp_points *points = &path->points;
    WP_NEED(WP_RESERVE(points, count));
    points->items[points->count++] = point_of(graph, chain[0]);
    for (size_t i = 1; i < count; i++) {
        wp_point last = WP_LAST(points);
        wp_point next = point_of(graph, chain[i]);
        wp_point before = points->items[points->count > 1 ? points->count - 2 : 0];
        path->cost += wp_edge_to(wp_node_edges(pages, chain[i - 1], WP_FORWARD), chain[i])->cost;
        path->length += wp_distance(last, next);
        points->count -=
            path->detail != WP_DETAIL_CELLS && wp_twice_area(before, last, next) == 0 &&
            (last.x - before.x) * (next.x - last.x) + (last.y - before.y) * (next.y - last.y) > 0;
        points->items[points->count++] = next;
    }
    return WP_OK;
}

wp_status wp_node_graph_start(const wp_space *space, wp_search *search)
{
    const wp_node_graph *graph = (const wp_node_graph *)space;
    const wp_path_options *options = &search->options;
    const wp_location *start = options->direction == WP_FORWARD ? &search->start : &search->goal;
    const wp_location *goal = options->direction == WP_FORWARD ? &search->goal : &search->start;
    route *r = wp_arena_allocate(&search->arena, 1, sizeof *r);
    WP_NEED(r);
    *r = (route){
        .graph = {.expand = graph->barriers ? expand_narrowed : expand,
                  .estimate = estimate,
                  .point_of = point_of,
                  .refine = refine,
                  .node_count = graph->span,
                  .max_degree = graph->max_degree,
                  .start = start->index,
                  .goal = goal->index,
                  .consistent = wp_estimate_is_consistent(options->heuristic)},
        .pages = graph->pages,
        .barriers = graph->barriers,
        .direction = options->direction,
        .lists = graph->is_directed ? options->direction : WP_FORWARD,
        .heuristic = options->heuristic,
        .goal = goal->point,
        .rate = isfinite(graph->extremes.least_rate) ? graph->extremes.least_rate : 0,
    };
    return wp_best_first_start(search, &r->graph);
}
