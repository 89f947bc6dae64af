/* A flood of the query graph. Targets that are points are its sources. For other goals, every node
 * is a source, at the cost of its final segment (arrival.h). To read the flood at a point, that
 * point is joined to the graph as the start of a path would be. */
#include "network/flooding.h"

#include "navmesh/query/locate.h"
#include "navmesh/search/goal_region.h"
#include "network/arrival.h"
#include "search/floods/graph_flood.h"

typedef struct network_flood {
    wp_flood flood;
    wp_query_graph query;
    wp_arena arena;
    const wp_goals *goals; /* from wp_arrival_goals */
    wp_graph_flood *inner;
    wp_query_edges lines;
    wp_status status;      /* the first error of an expansion */
    size_t prepared_count; /* the nodes seeded, plus the wanted points joined */
} network_flood;

typedef struct flood_graph {
    wp_graph graph;
    network_flood *field;
} flood_graph;

static network_flood *owner_of(const wp_graph *graph)
{
    return ((const flood_graph *)graph)->field;
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    network_flood *field = owner_of(graph);
    field->lines.work = 0;
    if (field->status == WP_OK) {
        field->status = wp_query_graph_expand(&field->query, node, &field->lines);
    }
    size_t count = field->status == WP_OK ? field->lines.edges.count : 0;
    for (size_t i = 0; i < count; i++) {
        edges[i] = field->lines.edges.items[i];
    }
    graph->extra_work += field->lines.work;
    return count;
}

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    return wp_query_graph_point(&owner_of(graph)->query, node);
}

static uint32_t end_at(const wp_graph *graph, wp_node node)
{
    return wp_query_graph_end_at(&owner_of(graph)->query, node);
}

static wp_node node_of_end(const wp_graph *graph, uint32_t end)
{
    return owner_of(graph)->query.first_end + end;
}

static wp_status arrive_from(const network_flood *field, wp_node node, wp_query_edges *lines,
                             wp_arrival *arrival)
{
    WP_TRY(wp_query_graph_expand(&field->query, node, lines));
    *arrival = wp_arrive(&field->query, field->goals, node,
                         wp_query_graph_poly_point(&field->query, node), lines);
    return WP_OK;
}

static wp_status seed(network_flood *field, wp_node node)
{
    const wp_query_graph *query = &field->query;
    if (node >= query->first_target) {
        return query->temp_nodes.locations[node - query->first_end].ground == WP_GROUND_WALKABLE
                   ? wp_graph_flood_seed(field->inner, node, 0)
                   : WP_OK;
    }
    wp_arrival arrival = {INFINITY};
    if (wp_arrival_shortfall(query, field->goals, wp_query_graph_point(query, node)) *
            query->prices->least <=
        wp_cost_ceiling(field->flood.options.max_cost)) {
        WP_TRY(arrive_from(field, node, &field->lines, &arrival));
    }
    return isfinite(arrival.cost) ? wp_graph_flood_seed(field->inner, node, arrival.cost) : WP_OK;
}

static wp_status want(network_flood *field, wp_point point)
{
    wp_location found = wp_navmesh_locate(field->flood.space->ground, point, WP_ANY_COMPONENT);
    if (found.ground != WP_GROUND_WALKABLE) {
        return WP_OK;
    }
    WP_TRY(wp_query_graph_join(&field->query, wp_poly_point_of(&found), &field->lines));
    for (size_t i = 0; i < field->lines.edges.count; i++) {
        WP_TRY(wp_graph_flood_want(field->inner, field->lines.edges.items[i].node));
    }
    return WP_OK;
}

static wp_status step(wp_flood *flood, wp_budget budget)
{
    network_flood *field = (network_flood *)flood;
    wp_flood *inner = &field->inner->flood;
    size_t node_count = field->query.node_count;
    inner->observer = flood->observer;
    while (field->prepared_count < node_count + flood->options.wanted_count) {
        if (budget.work <= 0) {
            return WP_OK;
        }
        size_t next = field->prepared_count++;
        field->lines.work = 1;
        if (next < node_count) {
            WP_TRY(seed(field, (wp_node)next));
        } else {
            WP_TRY(want(field, flood->options.wanted[next - node_count].point));
        }
        budget.work -= field->lines.work;
    }
    WP_TRY(inner->methods->step(inner, budget));
    WP_TRY(field->status);
    flood->expanded = inner->expanded;
    flood->is_done = inner->is_done;
    if (flood->is_done) {
        wp_query_edges_free(&field->lines);
    }
    return WP_OK;
}

/* Sets `next` to the first point that differs from `from` on the path through `node`, if there is
 * one. */
static wp_status find_next(const network_flood *field, wp_fixed_point from, wp_node node,
                           wp_query_edges *lines, wp_point *next)
{
    const wp_query_graph *query = &field->query;
    while (wp_fixed_equal(wp_query_graph_poly_point(query, node).at, from)) {
        wp_node parent = wp_graph_flood_record(field->inner, node)->parent;
        if (parent == node) {
            wp_arrival arrival = {0};
            if (node < query->first_target) {
                WP_TRY(arrive_from(field, node, lines, &arrival));
            }
            *next = arrival.cost > 0
                        ? wp_lattice_point(&query->network->mesh->lattice, arrival.place.at)
                        : *next;
            return WP_OK;
        }
        node = parent;
    }
    *next = wp_query_graph_point(query, node);
    return WP_OK;
}

static wp_status read_poly_point(const network_flood *field, wp_poly_point place,
                                 wp_query_edges *lines, wp_reading *reading)
{
    WP_TRY(wp_query_graph_join(&field->query, place, lines));
    wp_arrival arrival = field->goals->are_points
                             ? (wp_arrival){INFINITY}
                             : wp_arrive(&field->query, field->goals, WP_NO_NODE, place, lines);
    wp_edge best = {WP_NO_NODE, arrival.cost};
    for (size_t i = 0; i < lines->edges.count; i++) {
        wp_edge edge = lines->edges.items[i];
        const wp_record *record = wp_graph_flood_record(field->inner, edge.node);
        if (record && edge.cost + record->cost < best.cost) {
            best = (wp_edge){edge.node, edge.cost + record->cost};
        }
    }
    if (isinf(best.cost) || best.cost > wp_cost_ceiling(field->flood.options.max_cost)) {
        return WP_OK;
    }
    reading->cost = best.cost;
    if (best.node != WP_NO_NODE) {
        return find_next(field, place.at, best.node, lines, &reading->next.point);
    }
    if (best.cost > 0) {
        reading->next.point =
            wp_lattice_point(&field->query.network->mesh->lattice, arrival.place.at);
    }
    return WP_OK;
}

static wp_status read_point(const wp_flood *flood, wp_position position, wp_reading *reading)
{
    wp_location found = wp_navmesh_locate(flood->space->ground, position.point, WP_ANY_COMPONENT);
    *reading = (wp_reading){found.ground, INFINITY, {position.point}};
    wp_query_edges lines = {0};
    wp_status status = found.ground == WP_GROUND_WALKABLE
                           ? read_poly_point((const network_flood *)flood, wp_poly_point_of(&found),
                                             &lines, reading)
                           : WP_OK;
    wp_query_edges_free(&lines);
    return status;
}

static wp_status list(const wp_flood *flood, wp_reaches *reaches)
{
    const network_flood *field = (const network_flood *)flood;
    size_t kept = reaches->count;
    WP_TRY(field->inner->methods.list(&field->inner->flood, reaches));
    for (size_t i = kept; i < reaches->count; i++) {
        reaches->items[kept] = reaches->items[i];
        kept += reaches->items[i].index < field->query.first_end;
    }
    reaches->count = kept;
    return WP_OK;
}

/* The ends of links that have been reached, and a flag for each end. */
typedef struct link_queue {
    wp_indices queue;
    bool *is_queued;
    wp_query_edges lines;
} link_queue;

static void enqueue(link_queue *search, uint32_t end)
{
    if (end != WP_NO_END && !search->is_queued[end]) {
        search->is_queued[end] = true;
        search->queue.items[search->queue.count++] = end;
    }
}

/* Lists the nodes one move away. The ends of links have no public indices, so a move passes through
 * them to the nodes beyond. */
static wp_status list_moves(const network_flood *field, wp_node node, link_queue *search,
                            wp_indices *indices)
{
    const wp_query_graph *query = &field->query;
    for (size_t next = 0;; next++) {
        WP_TRY(wp_query_graph_expand(query, node, &search->lines));
        for (size_t i = 0; i < search->lines.edges.count; i++) {
            wp_node other = search->lines.edges.items[i].node;
            enqueue(search, wp_query_graph_end_at(query, other));
            if (other < query->first_end) {
                WP_TRY_ALLOC(WP_PUSH(indices, other));
            }
        }
        if (next == search->queue.count) {
            return WP_OK;
        }
        node = query->first_end + search->queue.items[next];
        WP_OFFMESH_LINKS_EACH(offmesh_link, field->flood.options.movement.offmesh_links,
                              search->queue.items[next], WP_FORWARD)
        {
            enqueue(search, isfinite(wp_offmesh_link_cost(offmesh_link, query->prices))
                                ? offmesh_link->to
                                : WP_NO_END);
        }
    }
}

static wp_status moves(const wp_flood *flood, uint32_t index, wp_indices *indices)
{
    const network_flood *field = (const network_flood *)flood;
    size_t end_count = field->query.first_target - field->query.first_end;
    link_queue search = {.is_queued = wp_allocate_zeroed(end_count + 1, sizeof(bool))};
    wp_status status = search.is_queued && WP_RESERVE(&search.queue, end_count)
                           ? list_moves(field, index, &search, indices)
                           : WP_NO_MEMORY;
    WP_ARRAY_FREE(&search.queue);
    wp_free(search.is_queued);
    wp_query_edges_free(&search.lines);
    return status;
}

static void destroy(wp_flood *flood)
{
    network_flood *field = (network_flood *)flood;
    wp_ref_release(field->inner);
    wp_ref_release(field->goals);
    wp_query_edges_free(&field->lines);
    wp_arena_free(&field->arena);
}

static wp_status prepare(network_flood *field)
{
    const wp_network *network = (const wp_network *)field->flood.space;
    const wp_flood_options *options = &field->flood.options;
    WP_TRY(wp_arrival_goals(&field->goals, options->sources, wp_network_ground(network)));
    WP_TRY(wp_query_graph_create(&field->query, network, &options->movement, options->sources,
                                 WP_ANY_COMPONENT, &field->arena));
    wp_ref_add_bytes(field, field->arena.total_bytes);
    flood_graph graph = {{.expand = expand,
                          .point_of = point_of,
                          .end_at = end_at,
                          .node_of_end = node_of_end,
                          .node_count = field->query.node_count,
                          .max_degree = field->query.node_count},
                         field};
    field->inner =
        wp_graph_flood_create(&network->space, options, &graph.graph, sizeof graph, NULL);
    field->prepared_count = field->goals->are_points ? field->query.first_target : 0;
    /* Over priced regions, the network's cheapest path can be far from the map's. */
    field->flood.is_exact = options->movement.prices.uniform;
    return field->inner ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_network_flood(const wp_space *space, const wp_flood_options *options, wp_flood **flood)
{
    static const wp_flood_methods methods = {
        .step = step, .read = read_point, .list = list, .moves = moves, .destroy = destroy};
    WP_TRY(wp_goal_region_check(options->sources, &options->movement.prices));
    network_flood *field = wp_flood_create(sizeof *field, &methods, space, options);
    WP_TRY_ALLOC(field);
    return wp_flood_deliver(flood, &field->flood, prepare(field));
}
