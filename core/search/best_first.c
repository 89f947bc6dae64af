#include "search/best_first.h"

#include <math.h>

#include "base/assert.h"
#include "search/links/linked_graph.h"

typedef struct best_first {
    wp_graph *graph;
    wp_edge *edges;
    wp_ordering ordering;
    double turn;
    double better; /* a known node takes a new parent only below this fraction of its cost */
    bool reopens;  /* a closed node may take a new parent too */
    double cost_ceiling;
    double ceiling_estimate_weight; /* 1 if the estimate can prove a node over the ceiling */
    bool met_ceiling;
    wp_node latest;
    /* For a partial path: the closed node nearest to the goal, and the cheapest of equals. */
    wp_node nearest;
    double nearest_distance;
} best_first;

static bool observe(wp_positions *points, const wp_graph *graph, wp_node node)
{
    double height = graph->height_of ? graph->height_of(graph, node) : 0;
    return WP_PUSH(points, (wp_position){graph->point_of(graph, node), height});
}

/* The heap must have room for one more key. */
WP_INLINE wp_status open_node(wp_search *search, best_first *state, wp_node node, wp_node parent,
                              double cost)
{
    double estimate =
        state->ordering.estimate_weight > 0 ? state->graph->estimate(state->graph, node) : 0;
    if (cost + state->ceiling_estimate_weight * estimate > state->cost_ceiling) {
        state->met_ceiling = true;
        return WP_OK;
    }
    wp_record *record = wp_nodes_write(&search->nodes, node);
    if (!record) {
        return WP_NO_MEMORY;
    }
    if (wp_record_is_closed(&search->nodes, record) && !state->reopens) {
        return WP_OK;
    }
    if (search->observer && record->stamp != search->nodes.stamp &&
        !observe(&search->observer->opened, state->graph, node)) {
        return WP_NO_MEMORY;
    }
    *record = (wp_record){.cost = cost, .parent = parent, .stamp = search->nodes.stamp};

    state->turn += state->ordering.turn_weight;
    double priority = state->ordering.cost_weight * cost +
                      state->ordering.estimate_weight * estimate + state->turn;
    wp_open_add(&search->open, wp_open_key(priority, estimate, node));
    return WP_OK;
}

/* Relaxes up to 64 edges. Whether an edge improves on what is known cannot be predicted, so all
 * are first judged without a branch. */
WP_INLINE wp_status relax(wp_search *search, best_first *state, wp_node node, double cost,
                          const wp_edge *edges, size_t count)
{
    uint64_t improving = 0;
    for (size_t i = 0; i < count; i++) {
        const wp_record *known = wp_nodes_at(&search->nodes, edges[i].node);
        improving |= ((uint64_t)!wp_record_is_seen(&search->nodes, known) |
                      (uint64_t)(cost + edges[i].cost < known->cost * state->better))
                     << i;
    }
    for (; improving != 0; improving &= improving - 1) {
        const wp_edge *edge = &edges[__builtin_ctzll(improving)];
        WP_TRY(open_node(search, state, edge->node, node, cost + edge->cost));
    }
    return WP_OK;
}

static void note_if_nearest(const wp_search *search, best_first *state, wp_node node)
{
    const wp_graph *graph = state->graph;
    double distance = search->options.goals
                          ? graph->shortfall(graph, node)
                          : wp_space_distance(search->space, graph->point_of(graph, node),
                                              search->options.to.point);
    if (distance < state->nearest_distance ||
        (distance == state->nearest_distance &&
         wp_nodes_at(&search->nodes, node)->cost <
             wp_nodes_at(&search->nodes, state->nearest)->cost)) {
        state->nearest = node;
        state->nearest_distance = distance;
    }
}

WP_WIDE static wp_status step(wp_search *search, wp_budget budget)
{
    best_first *state = search->state;
    wp_graph *graph = state->graph;
    graph->extra_work = 0;
    while (budget.expansions > 0 && budget.work-- > graph->extra_work) {
        wp_heap_key key = wp_open_take(&search->open);
        if (key == WP_NO_KEY) {
            search->outcome = state->met_ceiling ? WP_OVER_MAX_COST : WP_UNREACHABLE;
            break;
        }
        /* A node that got cheaper was queued again; its older keys are passed over here. */
        wp_node node = (wp_node)key;
        wp_record *record = wp_nodes_at(&search->nodes, node);
        if (wp_record_is_closed(&search->nodes, record)) {
            continue;
        }
        record->stamp++;
        state->latest = node;
        search->expanded++;
        budget.expansions--;
        if (search->observer && !observe(&search->observer->closed, graph, node)) {
            return WP_NO_MEMORY;
        }
        if (node == graph->goal ||
            (graph->is_goal && graph->is_goal(graph, node, &search->target))) {
            search->outcome = WP_FOUND;
            break;
        }

        if (search->options.partial) {
            note_if_nearest(search, state, node);
        }
        double cost = record->cost;
        size_t count = graph->expand(graph, node, record->parent, state->edges);
        WP_ASSERT(count <= graph->max_degree);
        if (!wp_heap_reserve(&search->open.heap, count)) {
            return WP_NO_MEMORY;
        }
        for (size_t i = 0; i < count; i += 64) {
            size_t group = count - i < 64 ? count - i : 64;
            WP_TRY(relax(search, state, node, cost, state->edges + i, group));
        }
    }
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const best_first *state = search->state;
    search->chain.count = 0;
    bool is_short = search->outcome != WP_FOUND && wp_search_falls_short(search);
    for (wp_node node = is_short ? state->nearest : state->latest;;
         node = wp_nodes_at(&search->nodes, node)->parent) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
        if (node == state->graph->start) {
            break;
        }
    }
    if (search->options.direction == WP_FORWARD) {
        WP_REVERSE(&search->chain);
    }
    return state->graph->refine(state->graph, search->chain.items, search->chain.count,
                                &search->path);
}

wp_status wp_best_first_start(wp_search *search, wp_graph *graph, wp_ordering ordering)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    const wp_path_options *options = &search->options;
    if (options->movement.offmesh_links) {
        WP_TRY(wp_add_links(search, &graph));
    }
    best_first *state = wp_arena_allocate(&search->arena, 1, sizeof *state);
    wp_edge *edges = wp_arena_allocate(&search->arena, graph->max_degree, sizeof *edges);
    WP_TRY_ALLOC(state && edges);
    /* A partial path wants all that is within the budget, whether or not the goal is. Otherwise
     * the budget cannot judge approximate costs, and is held against the finished path. */
    search->has_loose_costs = graph->approximate && !options->partial;
    *state = (best_first){
        .graph = graph,
        .edges = edges,
        .ordering = ordering,
        .cost_ceiling = search->has_loose_costs ? INFINITY : wp_cost_ceiling(options->max_cost),
        .ceiling_estimate_weight = graph->consistent && !options->partial ? 1 : 0,

        .latest = graph->start,
        .nearest = graph->start,
        .nearest_distance = INFINITY};
    search->optimal = ordering.is_optimal && !graph->approximate;
    /* An order that is not optimal may close a node by a poor way. Where that could lose the
     * path altogether, to pruning or to the budget, a better way opens the node again. */
    state->reopens = graph->pruned || (!ordering.is_optimal && isfinite(state->cost_ceiling));
    state->better = ordering.turn_weight > 0 && !state->reopens ? 0 : WP_CLEARLY_LESS;

    WP_TRY(wp_nodes_begin(&search->nodes, graph->node_count, graph->sparse));
    wp_record *record = wp_nodes_write(&search->nodes, graph->start);
    WP_TRY_ALLOC(record);
    *record = (wp_record){.cost = 0, .parent = graph->start, .stamp = search->nodes.stamp};
    wp_open_begin(&search->open, graph->start);
    search->search_ops = &search_ops;
    search->state = state;
    return WP_OK;
}
