#include "walkers/graph_walk.h"

#include "search/links/linked_graph.h"

static bool is_goal(const wp_graph_walk *walker, wp_node node)
{
    const wp_graph *graph = walker->graph;
    return graph->is_goal ? graph->is_goal(graph, node, &walker->search->target)
                          : node == graph->goal;
}

/* If components show that the goal is unreachable, the graph's goal is a substitute, which a walker
 * ignores. */
static bool has_goal(const wp_graph_walk *walker)
{
    return walker->search->shortfall == WP_FOUND;
}

static const wp_edge *choose_nearest(wp_graph_walk *walker)
{
    const wp_edge *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < walker->edge_count; i++) {
        double distance = wp_distance(
            walker->walk.at, walker->graph->point_of(walker->graph, walker->edges[i].node));
        if (distance < least) {
            least = distance;
            nearest = &walker->edges[i];
        }
    }
    return nearest;
}

/* On a graph with loose ends, removes the edges to goals from the list, and returns the cheapest of
 * them. Its cost is INFINITY if there is none. */
static wp_edge take_goal_edge(wp_graph_walk *walker)
{
    wp_edge finish = {WP_NO_NODE, INFINITY};
    size_t kept = 0;
    for (size_t i = 0; i < walker->edge_count; i++) {
        if (!is_goal(walker, walker->edges[i].node)) {
            walker->edges[kept++] = walker->edges[i];
        } else if (has_goal(walker) && walker->edges[i].cost < finish.cost) {
            finish = walker->edges[i];
        }
    }
    walker->edge_count = kept;
    return finish;
}

static void list_edges(wp_graph_walk *walker)
{
    wp_graph *graph = walker->graph;
    graph->extra_work = 0;
    size_t count = graph->expand(graph, walker->node, walker->node, walker->edges);
    walker->walk.work += graph->extra_work + (int64_t)count / 16;
    walker->edge_count = 0;
    for (size_t i = 0; i < count; i++) {
        wp_node next = walker->edges[i].node;
        if (!graph->is_passable || graph->is_passable(walker->plan.graph, next) ||
            (has_goal(walker) && is_goal(walker, next))) {
            walker->edges[walker->edge_count++] = walker->edges[i];
        }
    }
}

/* The edge's node is WP_NO_NODE if the walker gives up. */
static wp_edge choose_edge(wp_graph_walk *walker)
{
    list_edges(walker);
    wp_edge finish =
        walker->graph->has_loose_ends ? take_goal_edge(walker) : (wp_edge){WP_NO_NODE, INFINITY};
    bool is_joining = walker->graph->has_loose_ends && walker->node == walker->graph->start;
    if (walker->edge_count == 0 || (is_joining ? finish.cost == 0 : isfinite(finish.cost))) {
        return finish;
    }
    const wp_edge *chosen = is_joining ? choose_nearest(walker) : walker->plan.choose(walker);
    return chosen ? *chosen : finish;
}

static wp_status move(wp_search *search)
{
    wp_graph_walk *walker = search->state;
    wp_edge edge = choose_edge(walker);
    if (edge.node == WP_NO_NODE) {
        search->outcome = WP_GAVE_UP;
    } else if (wp_walk_pay(search, edge.cost)) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, edge.node));
        walker->node = edge.node;
        walker->walk.at = walker->graph->point_of(walker->graph, edge.node);
    }
    return WP_OK;
}

static wp_status look(wp_search *search)
{
    wp_graph_walk *walker = search->state;
    search->outcome = has_goal(walker) && is_goal(walker, walker->node) ? WP_FOUND : WP_SEARCHING;
    return walker->plan.note ? walker->plan.note(walker) : WP_OK;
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
    if (options->direction != WP_FORWARD) {
        return WP_NEEDS_PLAIN_QUERY;
    }
    if (options->movement.offmesh_links && plan->takes_links) {
        WP_TRY(wp_add_links(search, &graph));
    }
    wp_graph_walk *walker = wp_arena_allocate(&search->arena, 1, sizeof *walker);
    wp_edge *edges = wp_arena_allocate(&search->arena, graph->max_degree, sizeof *edges);
    search->chain.count = 0;
    WP_TRY_ALLOC(walker && edges && WP_PUSH(&search->chain, graph->start));
    *walker = (wp_graph_walk){.walk = {move, look, graph->point_of(graph, graph->start)},
                              .plan = *plan,
                              .search = search,
                              .graph = graph,
                              .random = {options->walk.seed + search->leg},
                              .node = graph->start,
                              .edges = edges};
    search->has_loose_costs = graph->approximate && !options->partial;
    search->search_ops = &search_ops;
    search->state = walker;
    return WP_OK;
}
