/* After the nodes of the query graph come the path's start and goal. Each is joined to every node
 * in clear line of it, and to the other if that is. Where the goals are more than points, each node
 * also has an arrival node: the point where its final segment reaches a goal (arrival.h). */
#include "network/route.h"

#include <stdlib.h>
#include <string.h>

#include "base/assert.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/search/waypoints.h"
#include "network/arrival.h"
#include "search/estimate.h"

typedef struct join {
    wp_edge *edges; /* in the order of their nodes */
    size_t count;
} join;

/* The mutable state that expanding a node uses. */
typedef struct scratch {
    wp_query_edges lines; /* freed after each step, since a search has no call that ends it */
    wp_status status;
    wp_node arrived_from;
    wp_arrival arrival;
} scratch;

typedef struct route {
    wp_graph graph;
    wp_query_graph query;
    wp_search *search;
    const wp_goals *goals; /* from wp_arrival_goals */
    wp_node first_arrival;
    double rate; /* the heuristic's cost for one lattice unit */
    join start_join;
    join goal_join;
    scratch *scratch;
    const wp_search_ops *loop;
    void *loop_state;
} route;

/* The node must not be an arrival node. */
static wp_poly_point poly_point_of(const route *r, wp_node node)
{
    WP_ASSERT(node < r->first_arrival);
    return node < r->graph.start
               ? wp_query_graph_poly_point(&r->query, node)
               : wp_poly_point_of(node == r->graph.start ? &r->search->start : &r->search->goal);
}

static wp_status list_lines(const route *r, wp_node node)
{
    wp_query_edges *lines = &r->scratch->lines;
    if (node != r->graph.start) {
        return wp_query_graph_expand(&r->query, node, lines);
    }
    lines->edges.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&lines->edges, r->start_join.count));
    lines->edges.count = r->start_join.count;
    memcpy(lines->edges.items, r->start_join.edges, lines->edges.count * sizeof(wp_edge));
    return WP_OK;
}

/* Lists a node's edges in the scratch. Returns false if memory has run out. */
static bool take_lines(const route *r, wp_node node)
{
    scratch *state = r->scratch;
    if (state->status == WP_OK) {
        state->status = list_lines(r, node);
    }
    return state->status == WP_OK;
}

static void arrive_from(const route *r, wp_node node)
{
    r->scratch->arrived_from = node;
    r->scratch->arrival = wp_arrive(&r->query, r->goals, node == r->graph.start ? WP_NO_NODE : node,
                                    poly_point_of(r, node), &r->scratch->lines);
}

static wp_location location_of(const route *r, wp_node node)
{
    const wp_query_graph *query = &r->query;
    if (node >= r->first_arrival) {
        node -= r->first_arrival;
        if (r->scratch->arrived_from != node && take_lines(r, node)) {
            arrive_from(r, node);
        }
        if (r->scratch->status == WP_OK && r->scratch->arrival.cost > 0) {
            return wp_navmesh_location(wp_network_ground(query->network),
                                       r->scratch->arrival.place);
        }
    }
    if (node < query->first_end) {
        return wp_navmesh_location(wp_network_ground(query->network), poly_point_of(r, node));
    }
    if (node < query->node_count) {
        return query->temp_nodes.locations[node - query->first_end];
    }
    return node == r->graph.start ? r->search->start : r->search->goal;
}

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return node < graph->start ? wp_query_graph_point(&r->query, node) : location_of(r, node).point;
}

/* It measures between the same lattice points as the edges' costs do. Otherwise rounding could make
 * it overestimate. */
static double estimate(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    wp_fixed_point at = node < r->query.first_end ? r->query.network->poly_points.items[node].at
                                                  : poly_point_of(r, node).at;
    return r->rate * wp_estimate(r->search->options.heuristic, wp_fixed_to_point(at),
                                 wp_fixed_to_point(r->search->goal.fixed_point));
}

static double shortfall(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return node < r->first_arrival
               ? wp_arrival_shortfall(&r->query, r->goals, point_of(graph, node))
               : 0;
}

static double estimate_goals(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    if (node >= r->first_arrival) {
        return 0;
    }
    double length =
        wp_estimate_goals(r->search->options.heuristic, r->goals, point_of(graph, node));
    return graph->least_rate * wp_max(length - wp_arrival_slack(&r->query), 0);
}

static bool is_goal(const wp_graph *graph, wp_node node, size_t *target)
{
    const route *r = (const route *)graph;
    if (node >= r->first_arrival) {
        *target = wp_arrival_target(r->goals, r->search->options.goals, point_of(graph, node));
        return true;
    }
    bool is_target = node >= r->query.first_target && node < r->query.node_count;
    *target = is_target ? node - r->query.first_target : *target;
    return is_target;
}

static uint32_t end_at(const wp_graph *graph, wp_node node)
{
    return wp_query_graph_end_at(&((const route *)graph)->query, node);
}

static wp_node node_of_end(const wp_graph *graph, uint32_t end)
{
    return ((const route *)graph)->query.first_end + end;
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    const route *r = (const route *)graph;
    wp_query_edges *lines = &r->scratch->lines;
    lines->work = 0;
    if (!take_lines(r, node)) {
        return 0;
    }
    size_t count = lines->edges.count;
    for (size_t i = 0; i < count; i++) {
        edges[i] = lines->edges.items[i];
    }
    const wp_edge *last = r->goal_join.count > 0
                              ? bsearch(&node, r->goal_join.edges, r->goal_join.count, sizeof *last,
                                        wp_compare_indices)
                              : NULL;
    if (last) {
        edges[count++] = (wp_edge){graph->goal, last->cost};
    } else if (r->goals && !r->goals->are_points) {
        arrive_from(r, node);
        edges[count] = (wp_edge){r->first_arrival + node, r->scratch->arrival.cost};
        count += isfinite(edges[count].cost) != 0;
    }
    graph->extra_work += lines->work;
    return count;
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    (void)path; /* it is the search's */
    const route *r = (const route *)graph;
    wp_location first = location_of(r, chain[0]);
    wp_location last = location_of(r, chain[count - 1]);
    wp_poly_points *turns = &r->search->turns;
    turns->count = 0;
    for (size_t i = 0; i < count; i++) {
        wp_fixed_point at = i + 1 < count ? poly_point_of(r, chain[i]).at : last.fixed_point;
        WP_TRY_ALLOC(WP_PUSH(turns, (wp_poly_point){at, WP_NONE}));
    }
    return wp_navmesh_finish_path(wp_network_ground(r->query.network), r->search, &first, &last,
                                  false);
}

/* A network wraps the algorithm's wp_search_ops, so as to free the scratch after each call. */

static route *enter_loop(wp_search *search)
{
    route *r = search->state;
    search->state = r->loop_state;
    return r;
}

static wp_status leave_loop(route *r, wp_status status)
{
    r->search->state = r;
    wp_query_edges_free(&r->scratch->lines);
    return status == WP_OK ? r->scratch->status : status;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    route *r = enter_loop(search);
    return leave_loop(r, r->loop->step(search, budget));
}

static wp_status trace(wp_search *search)
{
    route *r = enter_loop(search);
    return leave_loop(r, r->loop->trace(search));
}

/* Lists the edges of a path's end, and leaves room for one more. */
static wp_status join_end(route *r, const wp_location *end, join *result)
{
    wp_query_edges *lines = &r->scratch->lines;
    WP_TRY(wp_query_graph_join(&r->query, wp_poly_point_of(end), lines));
    *result = (join){wp_arena_allocate(&r->search->arena, lines->edges.count + 1, sizeof(wp_edge)),
                     lines->edges.count};
    WP_TRY_ALLOC(result->edges);
    memcpy(result->edges, lines->edges.items, result->count * sizeof(wp_edge));
    return WP_OK;
}

static wp_status join_ends(route *r)
{
    wp_search *search = r->search;
    if (r->goals) {
        return join_end(r, &search->start, &r->start_join);
    }
    wp_navmesh_face_ends(wp_network_ground(r->query.network), search);
    WP_TRY(join_end(r, &search->start, &r->start_join));
    WP_TRY(join_end(r, &search->goal, &r->goal_join));
    wp_poly_point from = wp_poly_point_of(&search->start);
    wp_poly_point to = wp_poly_point_of(&search->goal);
    if (wp_query_graph_sees(&r->query, from, to)) {
        r->goal_join.edges[r->goal_join.count++] = (wp_edge){
            r->graph.start, wp_network_line_cost(r->query.network, r->query.prices, from, to)};
    }
    return WP_OK;
}

static wp_status take_goals(route *r)
{
    wp_search *search = r->search;
    r->goals = search->options.goals;
    if (r->goals && r->goals->has_terrains) {
        WP_TRY(wp_arrival_goals(&r->goals, search->options.goals,
                                wp_network_ground(r->query.network)));
        wp_ref_release(search->made_goals);
        search->made_goals = r->goals;
    }
    return WP_OK;
}

static wp_status begin(route *r)
{
    const wp_path_options *options = &r->search->options;
    const wp_query_graph *query = &r->query;
    WP_TRY(take_goals(r));
    r->first_arrival = query->node_count + 2;
    r->graph = (wp_graph){
        .expand = expand,
        .estimate = r->goals ? estimate_goals : estimate,
        .point_of = point_of,
        .refine = refine,
        .is_goal = r->goals ? is_goal : NULL,
        .shortfall = shortfall,
        .end_at = end_at,
        .node_of_end = node_of_end,
        .least_rate = options->movement.prices.least,
        .node_count = (size_t)r->first_arrival * (r->goals ? 2 : 1),
        .start = query->node_count,
        .goal = r->goals ? WP_NO_NODE : query->node_count + 1,
        .consistent = wp_estimate_is_consistent(options->heuristic),
        .approximate = options->smooth,
        .has_loose_ends = true,
    };
    WP_TRY(join_ends(r));
    /* The end of a link may see any number of nodes. */
    r->graph.max_degree =
        (options->movement.offmesh_links ? query->first_end : query->network->max_degree) +
        (query->node_count - query->first_end) + r->start_join.count + 1;
    return wp_run_on_graph(r->search, &r->graph);
}

wp_status wp_network_start(const wp_space *space, wp_search *search)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    const wp_network *network = (const wp_network *)space;
    const wp_path_options *options = &search->options;
    route *r = wp_arena_allocate(&search->arena, 1, sizeof *r);
    scratch *state = wp_arena_allocate(&search->arena, 1, sizeof *state);
    WP_TRY_ALLOC(r && state);
    *state = (scratch){.arrived_from = WP_NO_NODE};
    *r = (route){.search = search,
                 .rate = options->movement.prices.least * network->mesh->lattice.step,
                 .scratch = state};
    WP_TRY(wp_query_graph_create(&r->query, network, &options->movement, options->goals,
                                 search->start.component, &search->arena));
    wp_status status = begin(r);
    r->loop = search->search_ops;
    r->loop_state = search->state;
    WP_TRY(leave_loop(r, status));
    search->search_ops = &search_ops;
    /* Over priced regions, the network's cheapest path can be far from the map's. */
    search->optimal &= options->movement.prices.uniform;
    return WP_OK;
}
