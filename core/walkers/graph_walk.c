#include "walkers/graph_walk.h"

#include "search/links/linked_graph.h"

static bool is_goal(const wp_graph_walk *own, wp_node node)
{
    const wp_graph *graph = own->graph;
    return graph->is_goal ? graph->is_goal(graph, node, &own->search->target) : node == graph->goal;
}

/* A goal that labels have ruled out has a stand-in, which is nothing to a walker. */
static bool has_goal(const wp_graph_walk *own)
{
    return own->search->shortfall == WP_FOUND;
}

static const wp_edge *choose_nearest(wp_graph_walk *own)
{
    const wp_edge *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < own->edge_count; i++) {
        double distance =
            wp_distance(own->walk.at, own->graph->point_of(own->graph, own->edges[i].node));
        if (distance < least) {
            least = distance;
            nearest = &own->edges[i];
        }
    }
    return nearest;
}

/* With loose ends: takes the edges to goals out of the list, and returns the cheapest. Its cost is
 * INFINITY if there is none. */
static wp_edge take_finish(wp_graph_walk *own)
{
    wp_edge finish = {WP_NO_NODE, INFINITY};
    size_t kept = 0;
    for (size_t i = 0; i < own->edge_count; i++) {
        if (!is_goal(own, own->edges[i].node)) {
            own->edges[kept++] = own->edges[i];
        } else if (has_goal(own) && own->edges[i].cost < finish.cost) {
            finish = own->edges[i];
        }
    }
    own->edge_count = kept;
    return finish;
}

static void list_edges(wp_graph_walk *own)
{
    wp_graph *graph = own->graph;
    graph->extra_work = 0;
    size_t count = graph->expand(graph, own->node, own->node, own->edges);
    own->walk.work += graph->extra_work + (int64_t)count / 16;
    own->edge_count = 0;
    for (size_t i = 0; i < count; i++) {
        wp_node next = own->edges[i].node;
        if (!graph->is_passable || graph->is_passable(own->plan.graph, next) ||
            (has_goal(own) && is_goal(own, next))) {
            own->edges[own->edge_count++] = own->edges[i];
        }
    }
}

/* Its node is WP_NO_NODE if the walker gives up. */
static wp_edge choose_edge(wp_graph_walk *own)
{
    list_edges(own);
    wp_edge finish =
        own->graph->has_loose_ends ? take_finish(own) : (wp_edge){WP_NO_NODE, INFINITY};
    bool is_joining = own->graph->has_loose_ends && own->node == own->graph->start;
    if (own->edge_count == 0 || (is_joining ? finish.cost == 0 : isfinite(finish.cost))) {
        return finish;
    }
    const wp_edge *chosen = is_joining ? choose_nearest(own) : own->plan.choose(own);
    return chosen ? *chosen : finish;
}

static wp_status move(wp_search *search)
{
    wp_graph_walk *own = search->state;
    wp_edge edge = choose_edge(own);
    if (edge.node == WP_NO_NODE) {
        search->outcome = WP_GAVE_UP;
    } else if (wp_walk_pay(search, edge.cost)) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, edge.node));
        own->node = edge.node;
        own->walk.at = own->graph->point_of(own->graph, edge.node);
    }
    return WP_OK;
}

static wp_status look(wp_search *search)
{
    wp_graph_walk *own = search->state;
    search->outcome = has_goal(own) && is_goal(own, own->node) ? WP_FOUND : WP_SEARCHING;
    return own->plan.note ? own->plan.note(own) : WP_OK;
}

static wp_status trace(wp_search *search)
{
    const wp_graph *graph = ((const wp_graph_walk *)search->state)->graph;
    return graph->refine(graph, search->chain.items, search->chain.count, &search->path);
}

wp_status wp_graph_walk_start(wp_search *search, const wp_walk_plan *plan)
{
    static const wp_search_ops search_ops = {.step = wp_walk_step, .trace = trace};
    const wp_path_options *options = &search->options;
    wp_graph *graph = plan->graph;
    WP_TRY(options->direction == WP_FORWARD ? WP_OK : WP_NEEDS_PLAIN_QUERY);
    WP_TRY(options->movement.offmesh_links && plan->takes_links ? wp_add_links(search, &graph)
                                                                : WP_OK);
    wp_graph_walk *own = wp_arena_allocate(&search->arena, 1, sizeof *own);
    wp_edge *edges = wp_arena_allocate(&search->arena, graph->max_degree, sizeof *edges);
    search->chain.count = 0;
    WP_TRY_ALLOC(own && edges && WP_PUSH(&search->chain, graph->start));
    *own = (wp_graph_walk){.walk = {move, look, graph->point_of(graph, graph->start)},
                           .plan = *plan,
                           .search = search,
                           .graph = graph,
                           .random = {options->walk.seed + search->leg},
                           .node = graph->start,
                           .edges = edges};
    search->has_loose_costs = graph->approximate && !options->partial;
    search->search_ops = &search_ops;
    search->state = own;
    return WP_OK;
}
