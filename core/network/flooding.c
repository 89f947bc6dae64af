/* A flood of the web. Targets that are points are its sources. For other goals, each node is a
 * source at the cost of the last stretch from it. Any point is then read as the start of a path
 * would be joined. */
#include "network/flooding.h"

#include "navmesh/query/locate.h"
#include "navmesh/search/goal_region.h"
#include "network/arrival.h"
#include "search/floods/graph_flood.h"

typedef struct flooding {
    wp_flood flood;
    wp_query_graph web;
    wp_arena arena;
    const wp_goals *goals; /* as arrival.h has them */
    wp_graph_flood *inner;
    wp_lines lines;
    wp_status status;      /* of the latest expansions */
    size_t prepared_count; /* of the nodes, and then of the wanted points */
} flooding;

typedef struct web_graph {
    wp_graph graph;
    flooding *own;
} web_graph;

static flooding *owner_of(const wp_graph *graph)
{
    return ((const web_graph *)graph)->own;
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    flooding *own = owner_of(graph);
    own->lines.work = 0;
    own->status =
        own->status == WP_OK ? wp_query_graph_expand(&own->web, node, &own->lines) : own->status;
    size_t count = own->status == WP_OK ? own->lines.edges.count : 0;
    for (size_t i = 0; i < count; i++) {
        edges[i] = own->lines.edges.items[i];
    }
    graph->extra_work += own->lines.work;
    return count;
}

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    return wp_query_graph_point(&owner_of(graph)->web, node);
}

static uint32_t end_at(const wp_graph *graph, wp_node node)
{
    return wp_query_graph_end_at(&owner_of(graph)->web, node);
}

static wp_node node_of_end(const wp_graph *graph, uint32_t end)
{
    return owner_of(graph)->web.first_end + end;
}

static wp_status arrive_from(const flooding *own, wp_node node, wp_lines *lines,
                             wp_arrival *arrival)
{
    WP_TRY(wp_query_graph_expand(&own->web, node, lines));
    *arrival = wp_arrive(&own->web, own->goals, node, wp_query_graph_place(&own->web, node), lines);
    return WP_OK;
}

static wp_status seed(flooding *own, wp_node node)
{
    const wp_query_graph *web = &own->web;
    if (node >= web->first_target) {
        return web->pins.locations[node - web->first_end].ground == WP_GROUND_WALKABLE
                   ? wp_graph_flood_seed(own->inner, node, 0)
                   : WP_OK;
    }
    wp_arrival arrival = {INFINITY};
    if (wp_arrival_shortfall(web, own->goals, wp_query_graph_point(web, node)) *
            web->prices->least <=
        wp_cost_ceiling(own->flood.options.max_cost)) {
        WP_TRY(arrive_from(own, node, &own->lines, &arrival));
    }
    return isfinite(arrival.cost) ? wp_graph_flood_seed(own->inner, node, arrival.cost) : WP_OK;
}

static wp_status want(flooding *own, wp_point point)
{
    wp_location found = wp_navmesh_locate(own->flood.space->ground, point, WP_ANY_COMPONENT);
    if (found.ground != WP_GROUND_WALKABLE) {
        return WP_OK;
    }
    WP_TRY(wp_query_graph_join(&own->web, wp_poly_point_of(&found), &own->lines));
    for (size_t i = 0; i < own->lines.edges.count; i++) {
        WP_TRY(wp_graph_flood_want(own->inner, own->lines.edges.items[i].node));
    }
    return WP_OK;
}

static wp_status step(wp_flood *flood, wp_budget budget)
{
    flooding *own = (flooding *)flood;
    wp_flood *inner = &own->inner->flood;
    size_t node_count = own->web.node_count;
    inner->observer = flood->observer;
    while (own->prepared_count < node_count + flood->options.wanted_count) {
        if (budget.work <= 0) {
            return WP_OK;
        }
        size_t next = own->prepared_count++;
        own->lines.work = 1;
        WP_TRY(next < node_count ? seed(own, (wp_node)next)
                                 : want(own, flood->options.wanted[next - node_count].point));
        budget.work -= own->lines.work;
    }
    WP_TRY(inner->methods->step(inner, budget));
    WP_TRY(own->status);
    flood->expanded = inner->expanded;
    flood->is_done = inner->is_done;
    if (flood->is_done) {
        wp_lines_free(&own->lines);
    }
    return WP_OK;
}

/* The first place on the way from `from` by `node` that is somewhere else, if there is any. */
static wp_status find_next(const flooding *own, wp_fixed_point from, wp_node node, wp_lines *lines,
                           wp_point *next)
{
    const wp_query_graph *web = &own->web;
    while (wp_fixed_equal(wp_query_graph_place(web, node).at, from)) {
        wp_node parent = wp_graph_flood_record(own->inner, node)->parent;
        if (parent == node) {
            wp_arrival arrival = {0};
            WP_TRY(node < web->first_target ? arrive_from(own, node, lines, &arrival) : WP_OK);
            *next = arrival.cost > 0
                        ? wp_lattice_point(&web->network->mesh->lattice, arrival.place.at)
                        : *next;
            return WP_OK;
        }
        node = parent;
    }
    *next = wp_query_graph_point(web, node);
    return WP_OK;
}

static wp_status read_place(const flooding *own, wp_poly_point place, wp_lines *lines,
                            wp_reading *reading)
{
    WP_TRY(wp_query_graph_join(&own->web, place, lines));
    wp_arrival arrival = own->goals->are_points
                             ? (wp_arrival){INFINITY}
                             : wp_arrive(&own->web, own->goals, WP_NO_NODE, place, lines);
    wp_edge best = {WP_NO_NODE, arrival.cost};
    for (size_t i = 0; i < lines->edges.count; i++) {
        wp_edge edge = lines->edges.items[i];
        const wp_record *record = wp_graph_flood_record(own->inner, edge.node);
        if (record && edge.cost + record->cost < best.cost) {
            best = (wp_edge){edge.node, edge.cost + record->cost};
        }
    }
    if (isinf(best.cost) || best.cost > wp_cost_ceiling(own->flood.options.max_cost)) {
        return WP_OK;
    }
    reading->cost = best.cost;
    if (best.node != WP_NO_NODE) {
        return find_next(own, place.at, best.node, lines, &reading->next.point);
    }
    if (best.cost > 0) {
        reading->next.point = wp_lattice_point(&own->web.network->mesh->lattice, arrival.place.at);
    }
    return WP_OK;
}

static wp_status read_point(const wp_flood *flood, wp_position position, wp_reading *reading)
{
    wp_location found = wp_navmesh_locate(flood->space->ground, position.point, WP_ANY_COMPONENT);
    *reading = (wp_reading){found.ground, INFINITY, {position.point}};
    wp_lines lines = {0};
    wp_status status =
        found.ground == WP_GROUND_WALKABLE
            ? read_place((const flooding *)flood, wp_poly_point_of(&found), &lines, reading)
            : WP_OK;
    wp_lines_free(&lines);
    return status;
}

static wp_status list(const wp_flood *flood, wp_reaches *reaches)
{
    const flooding *own = (const flooding *)flood;
    size_t kept = reaches->count;
    WP_TRY(own->inner->methods.list(&own->inner->flood, reaches));
    for (size_t i = kept; i < reaches->count; i++) {
        reaches->items[kept] = reaches->items[i];
        kept += reaches->items[i].index < own->web.first_end;
    }
    reaches->count = kept;
    return WP_OK;
}

/* The ends of links that have been come to, and whether each has. */
typedef struct visit {
    wp_indices queue;
    bool *is_queued;
    wp_lines lines;
} visit;

static void enqueue(visit *v, uint32_t end)
{
    if (end != WP_NO_END && !v->is_queued[end]) {
        v->is_queued[end] = true;
        v->queue.items[v->queue.count++] = end;
    }
}

/* The ends of links have no indices, so a move goes on through them to the nodes beyond. */
static wp_status list_moves(const flooding *own, wp_node node, visit *v, wp_indices *indices)
{
    const wp_query_graph *web = &own->web;
    for (size_t next = 0;; next++) {
        WP_TRY(wp_query_graph_expand(web, node, &v->lines));
        for (size_t i = 0; i < v->lines.edges.count; i++) {
            wp_node other = v->lines.edges.items[i].node;
            enqueue(v, wp_query_graph_end_at(web, other));
            WP_TRY_ALLOC(other >= web->first_end || WP_PUSH(indices, other));
        }
        if (next == v->queue.count) {
            return WP_OK;
        }
        node = web->first_end + v->queue.items[next];
        WP_OFFMESH_LINKS_EACH(offmesh_link, own->flood.options.movement.offmesh_links,
                              v->queue.items[next], WP_FORWARD)
        {
            enqueue(v, isfinite(wp_offmesh_link_cost(offmesh_link, web->prices)) ? offmesh_link->to
                                                                                 : WP_NO_END);
        }
    }
}

static wp_status moves(const wp_flood *flood, uint32_t index, wp_indices *indices)
{
    const flooding *own = (const flooding *)flood;
    size_t end_count = own->web.first_target - own->web.first_end;
    visit v = {.is_queued = wp_allocate_zeroed(end_count + 1, sizeof(bool))};
    wp_status status = v.is_queued && WP_RESERVE(&v.queue, end_count)
                           ? list_moves(own, index, &v, indices)
                           : WP_NO_MEMORY;
    WP_ARRAY_FREE(&v.queue);
    wp_free(v.is_queued);
    wp_lines_free(&v.lines);
    return status;
}

static void destroy(wp_flood *flood)
{
    flooding *own = (flooding *)flood;
    wp_ref_release(own->inner);
    wp_ref_release(own->goals);
    wp_lines_free(&own->lines);
    wp_arena_free(&own->arena);
}

static wp_status prepare(flooding *own)
{
    const wp_network *network = (const wp_network *)own->flood.space;
    const wp_flood_options *options = &own->flood.options;
    WP_TRY(wp_arrival_goals(&own->goals, options->sources, wp_network_ground(network)));
    WP_TRY(wp_query_graph_create(&own->web, network, &options->movement, options->sources,
                                 WP_ANY_COMPONENT, &own->arena));
    wp_ref_add_bytes(own, own->arena.total_bytes);
    web_graph graph = {{.expand = expand,
                        .point_of = point_of,
                        .end_at = end_at,
                        .node_of_end = node_of_end,
                        .node_count = own->web.node_count,
                        .max_degree = own->web.node_count},
                       own};
    own->inner = wp_graph_flood_create(&network->space, options, &graph.graph, sizeof graph, NULL);
    own->prepared_count = own->goals->are_points ? own->web.first_target : 0;
    /* As for a path. */
    own->flood.is_exact = options->movement.prices.uniform;
    return own->inner ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_network_flood(const wp_space *space, const wp_flood_options *options, wp_flood **flood)
{
    static const wp_flood_methods methods = {
        .step = step, .read = read_point, .list = list, .moves = moves, .destroy = destroy};
    WP_TRY(wp_goal_region_check(options->sources, &options->movement.prices));
    flooding *own = wp_flood_create(sizeof *own, &methods, space, options);
    WP_TRY_ALLOC(own);
    return wp_flood_deliver(flood, &own->flood, prepare(own));
}
