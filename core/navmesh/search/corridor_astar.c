#include "navmesh/search/corridor_astar.h"

#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"
#include "navmesh/search/final_segment.h"
#include "navmesh/search/goal_search_state.h"
#include "navmesh/search/refract.h"
#include "navmesh/search/waypoints.h"
#include "search/best_first.h"
#include "search/estimate.h"

/* Where prices differ, the middle of a portal is too poor a guide: it hides the route around a
 * swamp, and the road nearby. Each portal then has evenly spaced points, and also its points
 * nearest to the start and to the goal. */
enum {
    SPACED_POINTS = 5,
    PRICED_POINTS = SPACED_POINTS + 2
};

/* The nodes are, in order: the points of each half-edge by which a polygon is entered, the start,
 * the goal, each end of a link as an entry, and each end as an exit. */
typedef struct portals {
    wp_graph graph;
    const wp_navmesh *mesh;
    wp_search *search;
    uint32_t point_count; /* on each edge */
    wp_polygon_list start_polygons;
    wp_polygon_list goal_polygons;
    wp_fixed_point guide; /* the goal, or a point of the goals */

    /* These are for a search with goals or links. The goal node is then wherever its parent finds a
     * goal. */
    wp_goal_search_state *goal_state;
    wp_link_endpoints endpoints;
    wp_poly_point arrival; /* the latest position of the goal node */
    const wp_search_ops *loop;
    wp_status status;
} portals;

static wp_node first_entry(const portals *p)
{
    return p->graph.start + 2;
}

static wp_node goal_node(const portals *p)
{
    return p->graph.start + 1;
}

static uint32_t end_at(const wp_graph *graph, wp_node node)
{
    const portals *p = (const portals *)graph;
    return node >= first_entry(p) && node < first_entry(p) + p->endpoints.count
               ? node - first_entry(p)
               : WP_NO_END;
}

static wp_node node_of_end(const wp_graph *graph, uint32_t end)
{
    const portals *p = (const portals *)graph;
    return first_entry(p) + p->endpoints.count + end;
}

/* The location of the start, an entry or an exit. */
static const wp_location *location_of(const portals *p, wp_node node)
{
    return node == p->graph.start
               ? &p->search->start
               : &p->endpoints.ends[(node - first_entry(p)) % p->endpoints.count];
}

static double share_of(const portals *p, wp_node node)
{
    uint32_t point = node % p->point_count;
    if (point < SPACED_POINTS) {
        return p->point_count == 1 ? 0.5 : point / (SPACED_POINTS - 1.0);
    }
    wp_fixed_point end = point == SPACED_POINTS ? p->search->start.fixed_point : p->guide;
    uint32_t half_edge = node / p->point_count;
    return wp_nearest_share(wp_half_edge_point(p->mesh, half_edge, 0),
                            wp_half_edge_point(p->mesh, half_edge, 1), wp_fixed_to_point(end));
}

/* The position of a node, in steps. */
static wp_point position_of(const portals *p, wp_node node)
{
    if (node >= p->graph.start) {
        return wp_fixed_to_point(node == goal_node(p) ? p->arrival.at
                                                      : location_of(p, node)->fixed_point);
    }
    return wp_half_edge_point(p->mesh, node / p->point_count, share_of(p, node));
}

static wp_poly_point poly_point_of(const portals *p, wp_node node)
{
    if (node >= p->graph.start) {
        return node == goal_node(p) ? p->arrival : wp_poly_point_of(location_of(p, node));
    }
    uint32_t polygon = wp_half_edge_at(p->mesh, node / p->point_count)->polygon;
    return wp_navmesh_settle(p->mesh, polygon, position_of(p, node));
}

static wp_fixed_point fixed_point_of(const portals *p, wp_node node)
{
    return poly_point_of(p, node).at;
}

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    const portals *p = (const portals *)graph;
    return wp_lattice_point(&p->mesh->lattice, fixed_point_of(p, node));
}

static double height_of(const wp_graph *graph, wp_node node)
{
    const portals *p = (const portals *)graph;
    if (node >= graph->start) {
        return node == goal_node(p) ? wp_navmesh_height(p->mesh, p->arrival)
                                    : location_of(p, node)->height;
    }
    return wp_navmesh_height(p->mesh, poly_point_of(p, node));
}

static double estimate(const wp_graph *graph, wp_node node)
{
    const portals *p = (const portals *)graph;
    const wp_path_options *options = &p->search->options;
    wp_point from = position_of(p, node);
    wp_point to = wp_fixed_to_point(p->guide);
    if (p->goal_state &&
        (node == goal_node(p) || wp_goal_region_gap(&p->goal_state->region, from, &to) <= 0)) {
        return 0;
    }
    return wp_estimate(options->heuristic, from, to) * p->mesh->lattice.step *
           options->movement.prices.least;
}

static double rate_in(const portals *p, uint32_t polygon)
{
    wp_terrain terrain = wp_polygon_at(p->mesh, polygon)->terrain;
    return p->mesh->lattice.step * p->search->options.movement.prices.of_terrain[terrain];
}

/* Writes the graph edges across one polygon, except the edge to the goal. They lead back out
 * through `entry` only if the ground beyond it is dearer, as when a path follows a road for a
 * while. */
static size_t cross(const portals *p, uint32_t polygon, uint32_t entry, wp_point from,
                    wp_edge *edges)
{
    size_t count = 0;
    double rate = rate_in(p, polygon);
    /* A path may leave a dear polygon and come back to it nearer the goal. */
    bool may_return = entry != WP_NONE && p->point_count > 1;
    WP_HALF_EDGES_EACH(i, p->mesh, polygon)
    {
        uint32_t twin = wp_half_edge_at(p->mesh, i)->twin;
        uint32_t beyond = wp_half_edge_beyond(p->mesh, wp_half_edge_at(p->mesh, i));
        if (beyond == WP_NONE || (i == entry && rate_in(p, beyond) <= rate) ||
            (!may_return && wp_polygon_list_has(&p->start_polygons, beyond))) {
            continue;
        }
        for (wp_node node = twin * p->point_count; node < (twin + 1) * p->point_count; node++) {
            edges[count++] = (wp_edge){node, rate * wp_distance(from, position_of(p, node))};
        }
    }
    return count;
}

/* The polygons through which a path goes on from a node. `room` has space for one. */
static wp_polygon_list polygons_after(const portals *p, wp_node node, uint32_t *room)
{
    if (node < p->graph.start) {
        *room = wp_half_edge_at(p->mesh, node / p->point_count)->polygon;
        return (wp_polygon_list){room, 1};
    }
    if (node == p->graph.start) {
        return p->start_polygons;
    }
    wp_node first_exit = node_of_end(&p->graph, 0);
    return node >= first_exit ? p->endpoints.incident[node - first_exit]
                              : (wp_polygon_list){room, 0};
}

/* Finds the goal in a polygon that is nearest to `from`. Its cost is the distance, or INFINITY if
 * there is none. */
static wp_end_point find_goal_in(portals *p, wp_poly_point from, uint32_t polygon)
{
    wp_goal_candidates *candidates = &p->goal_state->candidates;
    wp_end_point best = {.cost = INFINITY};
    wp_polygon_candidates found = {0};
    p->status =
        p->status == WP_OK ? wp_goal_candidates_recall(candidates, polygon, &found) : p->status;
    for (size_t i = found.first; i < found.first + found.count; i++) {
        double length = wp_vector_length(wp_vector(from.at, candidates->poly_points.items[i].at));
        best =
            length < best.cost ? (wp_end_point){candidates->poly_points.items[i], 0, length} : best;
    }
    wp_closest_point_query query = {from, polygon, NULL, best.cost};
    if (found.has_border && wp_find_closest_point(candidates->region, &query) &&
        wp_polygon_holds(p->mesh, polygon, query.projection.at) &&
        wp_navmesh_joins(p->mesh, query.projection, polygon)) {
        best = (wp_end_point){{query.projection.at, polygon}, 0, query.cost};
    }
    p->graph.extra_work += candidates->work + query.work + (int64_t)found.count / 16;
    candidates->work = 0;
    return best;
}

/* The cheapest goal in the polygons after a node. */
static wp_end_point find_goal(portals *p, wp_node node)
{
    uint32_t room = 0;
    wp_polygon_list polygons = polygons_after(p, node, &room);
    wp_end_point best = {.cost = INFINITY};
    for (size_t i = 0; i < polygons.count; i++) {
        wp_poly_point from = {fixed_point_of(p, node), polygons.polygons[i]};
        bool is_there =
            node >= p->graph.start && wp_goal_region_is_met(&p->goal_state->region, from);
        wp_end_point found = is_there ? (wp_end_point){from} : find_goal_in(p, from, from.polygon);
        found.cost *= rate_in(p, from.polygon);
        best = found.cost < best.cost ? found : best;
    }
    return best;
}

/* Finds the best end for a partial path in the polygons after a node. */
static wp_end_point find_partial_end(const portals *p, wp_node node)
{
    uint32_t room = 0;
    wp_polygon_list polygons = polygons_after(p, node, &room);
    wp_end_point best = {.shortfall = INFINITY};
    for (size_t i = 0; i < polygons.count; i++) {
        wp_path_tip tip = {{fixed_point_of(p, node), polygons.polygons[i]},
                           wp_nodes_at(&p->search->nodes, node)->cost,
                           rate_in(p, polygons.polygons[i]),
                           p->search->options.max_cost};
        if (i == 0) {
            best = (wp_end_point){tip.poly_point,
                                  wp_goal_region_shortfall(&p->goal_state->region,
                                                           position_of(p, node),
                                                           tip.poly_point.polygon),
                                  tip.cost};
        }
        wp_improve_end_point(&p->goal_state->region, &tip, tip.poly_point.polygon, &best);
    }
    return best;
}

static double shortfall(const wp_graph *graph, wp_node node)
{
    return find_partial_end((const portals *)graph, node).shortfall;
}

/* Writes the graph edges to the link entries in one of the polygons, except entries that an earlier
 * polygon also holds. */
static size_t add_entries(const portals *p, wp_polygon_list polygons, size_t slot, wp_point from,
                          wp_edge *edges)
{
    size_t count = 0;
    WP_KEYED_EACH (i, &p->endpoints.by_polygon, polygons.polygons[slot]) {
        uint32_t end = p->endpoints.by_polygon.items[i].item;
        bool is_new = true;
        for (size_t earlier = 0; earlier < slot; earlier++) {
            is_new &= !wp_polygon_list_has(&p->endpoints.incident[end], polygons.polygons[earlier]);
        }
        wp_node node = first_entry(p) + end;
        edges[count] = (wp_edge){node, rate_in(p, polygons.polygons[slot]) *
                                           wp_distance(from, position_of(p, node))};
        count += is_new;
    }
    return count;
}

static double cost_to_goal(portals *p, wp_node node, wp_polygon_list polygons, wp_point from)
{
    if (p->goal_state) {
        wp_end_point goal = find_goal(p, node);
        p->arrival = isfinite(goal.cost) ? goal.poly_point : p->arrival;
        return goal.cost;
    }
    double rate = INFINITY;
    for (size_t i = 0; i < polygons.count; i++) {
        if (wp_polygon_list_has(&p->goal_polygons, polygons.polygons[i])) {
            rate = wp_min(rate, rate_in(p, polygons.polygons[i]));
        }
    }
    return isfinite(rate) ? rate * wp_distance(from, wp_fixed_to_point(p->guide)) : rate;
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    portals *p = (portals *)graph;
    uint32_t entry = node < graph->start ? node / p->point_count : WP_NONE;
    uint32_t room = 0;
    wp_polygon_list polygons = polygons_after(p, node, &room);
    wp_point from = position_of(p, node);
    edges[0] = (wp_edge){goal_node(p), cost_to_goal(p, node, polygons, from)};
    size_t count = isfinite(edges[0].cost) != 0;
    /* With uniform prices and a single goal, nothing beats the straight line to it. */
    bool goes_on = p->point_count > 1 || count == 0 || p->goal_state;
    for (size_t i = 0; goes_on && i < polygons.count; i++) {
        count += cross(p, polygons.polygons[i], entry, from, edges + count);
        count += p->endpoints.count > 0 ? add_entries(p, polygons, i, from, edges + count) : 0;
    }
    graph->extra_work += (int64_t)count / 8;
    return count;
}

/* Sets the search's turns to the taut path through the portals of `count` nodes. */
static wp_status pull(const portals *p, wp_poly_point from, const wp_node *nodes, size_t count,
                      wp_poly_point to)
{
    uint32_t *entries = wp_allocate(count, sizeof *entries);
    double *shares = wp_allocate(count, sizeof *shares);
    wp_status status = entries && shares ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < count; i++) {
        entries[i] = nodes[i] / p->point_count;
        shares[i] = share_of(p, nodes[i]);
    }
    if (status == WP_OK) {
        status = wp_refract(p->mesh, p->search->options.movement.prices.of_terrain,
                            &(wp_corridor){from, to, entries, shares, count}, &p->search->turns);
    }
    wp_free(entries);
    wp_free(shares);
    return status;
}

static uint32_t polygon_before(const portals *p, wp_node node)
{
    return wp_half_edge_beyond(p->mesh, wp_half_edge_at(p->mesh, node / p->point_count));
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    (void)path; /* it is the search's */
    const portals *p = (const portals *)graph;
    wp_search *search = p->search;
    wp_poly_point from = {search->start.fixed_point,
                          count > 2 ? polygon_before(p, chain[1]) : search->start.index};
    WP_TRY(pull(p, from, chain + 1, count > 2 ? count - 2 : 0, poly_point_of(p, chain[count - 1])));
    return wp_navmesh_finish_path(p->mesh, search, &search->start, &search->goal, true);
}

/* Finds where one stretch between links ends, in a search with goals or links. */
static wp_poly_point find_end(portals *p, const wp_node *chain, size_t count)
{
    wp_node last = chain[count - 1];
    if (last == goal_node(p)) {
        return find_goal(p, chain[count - 2]).poly_point;
    }
    bool is_entry = end_at(&p->graph, last) != WP_NO_END;
    if (!is_entry && wp_search_falls_short(p->search)) {
        return find_partial_end(p, last).poly_point;
    }
    uint32_t room = 0;
    wp_polygon_list polygons = polygons_after(p, chain[count - 1 - is_entry], &room);
    wp_poly_point end = {fixed_point_of(p, last), WP_NONE};
    for (size_t i = 0; i < polygons.count; i++) {
        if (!is_entry || wp_polygon_list_has(&p->endpoints.incident[last - first_entry(p)],
                                             polygons.polygons[i])) {
            end.polygon = polygons.polygons[i];
        }
    }
    return end;
}

/* The goal was chosen from a point on a portal, but the taut path comes from its last turn. So this
 * looks again from that turn. It takes another goal only if that one is cheaper, because the first
 * is known to be within the budget. */
static wp_status aim_again(portals *p, wp_poly_point from, const wp_node *nodes, size_t count,
                           wp_poly_point *goal)
{
    const wp_poly_points *turns = &p->search->turns;
    wp_poly_point last_turn = turns->items[turns->count - 2];
    const double *prices = p->search->options.movement.prices.of_terrain;
    wp_ray ray = {.from = *goal, .prices = prices};
    if (!wp_navmesh_cast_to(p->mesh, &ray, last_turn)) {
        return WP_OK;
    }
    wp_end_point found = find_goal_in(p, wp_ray_end(p->mesh, &ray), goal->polygon);
    wp_ray other = {.from = found.poly_point, .prices = prices};
    if (isinf(found.cost) || !wp_navmesh_cast_to(p->mesh, &other, last_turn) ||
        other.cost > ray.cost) {
        return WP_OK;
    }
    *goal = found.poly_point;
    return pull(p, from, nodes, count, *goal);
}

static wp_status refine_stretch(const wp_graph *graph, const wp_node *chain, size_t count,
                                wp_path *path)
{
    (void)path; /* it is the search's */
    portals *p = (portals *)graph;
    wp_search *search = p->search;
    wp_node last = chain[count - 1];
    bool ends_off_portal = count > 1 && last >= graph->start;
    size_t crossed = ends_off_portal ? count - 2 : count - 1;
    wp_poly_point end = find_end(p, chain, count);
    wp_location from = *location_of(p, chain[0]);
    from.index = crossed > 0 ? polygon_before(p, chain[1]) : end.polygon;
    WP_TRY(p->status);
    WP_TRY(pull(p, wp_poly_point_of(&from), chain + 1, crossed, end));
    if (last != goal_node(p)) {
        return wp_navmesh_finish_path(p->mesh, search, &from,
                                      last >= graph->start ? location_of(p, last) : NULL, true);
    }
    if (crossed > 0) {
        WP_TRY(aim_again(p, wp_poly_point_of(&from), chain + 1, crossed, &end));
    }
    WP_TRY(p->status);
    wp_location to = wp_goal_region_location(&p->goal_state->region, end, &search->target);
    return wp_navmesh_finish_path(p->mesh, search, &from, &to, true);
}

/* Wraps the best-first loop's step, because `expand` can fail here, and because only the finished
 * path says which goal was reached. */
static wp_status step(wp_search *search, wp_budget budget)
{
    const portals *p = ((const wp_goal_search_state *)search->retained)->owner;
    WP_TRY(p->loop->step(search, budget));
    WP_TRY(p->status);
    wp_goal_search_state_declare_memory(p->goal_state);
    wp_path_clear(&search->path, WP_DETAIL_NONE);
    return search->outcome == WP_FOUND ? p->loop->trace(search) : WP_OK;
}

static wp_status trace(wp_search *search)
{
    const portals *p = ((const wp_goal_search_state *)search->retained)->owner;
    return p->loop->trace(search);
}

static size_t count_half_edges(const wp_navmesh *mesh, const wp_polygon_list *polygons)
{
    size_t count = 0;
    for (size_t i = 0; i < polygons->count; i++) {
        count += wp_polygon_at(mesh, polygons->polygons[i])->half_edge_count;
    }
    return count;
}

static wp_status begin_with_goals(portals *p)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    wp_search *search = p->search;
    wp_graph *graph = &p->graph;
    WP_TRY(wp_goal_search_state_create(&p->goal_state, p->mesh, search));
    WP_TRY(wp_link_endpoints_create(&p->endpoints, p->mesh, search->options.movement.offmesh_links,
                                    &search->arena));
    WP_TRY(wp_navmesh_all_incident(p->mesh, wp_poly_point_of(&search->start), &search->arena,
                                   &p->start_polygons));
    p->goal_state->owner = p;
    p->goal_state->candidates.is_generous = true;
    wp_point heading;
    wp_goal_region_gap(&p->goal_state->region, wp_fixed_to_point(search->start.fixed_point),
                       &heading);
    p->guide = wp_fixed_round(heading);
    size_t half_edges = count_half_edges(p->mesh, &p->start_polygons);
    for (uint32_t end = 0; end < p->endpoints.count; end++) {
        size_t count = count_half_edges(p->mesh, &p->endpoints.incident[end]);
        half_edges = count > half_edges ? count : half_edges;
    }
    graph->max_degree =
        (p->mesh->most_half_edges + half_edges) * p->point_count + p->endpoints.count + 2;
    graph->node_count += 2 * (size_t)p->endpoints.count;
    graph->refine = refine_stretch;
    graph->shortfall = shortfall;
    graph->end_at = end_at;
    graph->node_of_end = node_of_end;
    graph->least_rate = search->options.movement.prices.least;
    WP_TRY(wp_run_on_graph(search, graph));
    p->loop = search->search_ops;
    search->search_ops = &search_ops;
    return WP_OK;
}

wp_status wp_corridor_astar_start(const wp_navmesh *mesh, wp_search *search)
{
    portals *p = wp_arena_allocate(&search->arena, 1, sizeof *p);
    WP_TRY_ALLOC(p);
    uint32_t point_count = search->options.movement.prices.uniform ? 1 : PRICED_POINTS;
    wp_node start = (wp_node)wp_navmesh_half_edge_span(mesh) * point_count;
    *p = (portals){.graph = {.expand = expand,
                             .estimate = estimate,
                             .point_of = point_of,
                             .height_of = mesh->detail_mesh ? height_of : NULL,
                             .refine = refine,
                             .node_count = start + 2,
                             .start = start,
                             .goal = start + 1,
                             .consistent = wp_estimate_is_consistent(search->options.heuristic),
                             .approximate = true},
                   .mesh = mesh,
                   .search = search,
                   .point_count = point_count};
    if (wp_needs_goal_search(search)) {
        return begin_with_goals(p);
    }
    p->arrival = wp_poly_point_of(&search->goal);
    p->guide = p->arrival.at;
    WP_TRY(wp_navmesh_incident(mesh, wp_poly_point_of(&search->start), &search->arena,
                               &p->start_polygons));
    WP_TRY(wp_navmesh_incident(mesh, wp_poly_point_of(&search->goal), &search->arena,
                               &p->goal_polygons));
    p->graph.max_degree =
        (mesh->most_half_edges + count_half_edges(mesh, &p->start_polygons)) * point_count + 1;
    return wp_run_on_graph(search, &p->graph);
}
