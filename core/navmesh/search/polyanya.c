/* Polyanya, with exact arithmetic.
 *
 * A shortest path is straight except where it wraps around a reflex vertex. So the search is A*
 * over intervals (see interval.h). Each interval stands for all the paths that go straight from its
 * root through one edge, and its estimate is the shortest of those that could reach the goal. (Cui,
 * Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh", 2017.)
 *
 * Unlike in the paper, a reflex vertex that an interval sees is a node of its own. It is expanded
 * once, by its cheapest path, into the intervals of the shadow that it casts. Most vertices that
 * are seen are never expanded at all. Costs are in lattice steps. */
#include "base/assert.h"
#include "navmesh/dead_ends.h"
#include "navmesh/query/ray.h"
#include "navmesh/search/frontier.h"
#include "navmesh/search/goal_search_state.h"
#include "navmesh/search/polyanya_goals.h"
#include "navmesh/search/waypoints.h"

/* The nodes are the reflex vertices, then the start and the goal. */
typedef struct polyanya {
    wp_frontier frontier;
    wp_search *search;
    wp_node start;
    wp_node goal;
    wp_polygon_list goal_polygons;
    uint32_t goal_dfs_order;
    double ceiling;

    wp_node latest;
    /* For a partial path: the reached point nearest to the goal, and the node that sees it. */
    wp_node nearest_root;
    wp_poly_point nearest;
    double nearest_distance;
} polyanya;

WP_INLINE wp_fixed_point fixed_point_of(const polyanya *p, wp_node node)
{
    if (node < p->start) {
        return wp_reflex_vertex_at(p->frontier.mesh, node)->at;
    }
    return node == p->start ? p->search->start.fixed_point : p->search->goal.fixed_point;
}

WP_INLINE double estimate_through(const polyanya *p, const wp_interval *interval)
{
    wp_point ends[2];
    wp_interval_ends(p->frontier.mesh, interval, p->frontier.root_point.at, ends);
    return wp_way_through(
        ends, wp_fixed_to_point(wp_vector(p->frontier.root_point.at, p->search->goal.fixed_point)));
}

static wp_poly_point poly_point_of(const wp_frontier *frontier, wp_node node)
{
    const polyanya *p = (const polyanya *)frontier;
    if (node >= p->start) {
        return wp_poly_point_of(node == p->start ? &p->search->start : &p->search->goal);
    }
    return wp_reflex_vertex_poly_point(p->frontier.mesh, node);
}

/* A partial path needs everything within the budget, whether or not the goal is, so it ignores the
 * estimate. */
WP_INLINE bool is_over_ceiling(polyanya *p, double cost, double estimate)
{
    bool is_over = cost + (p->search->options.partial ? 0 : estimate) > p->ceiling;
    p->frontier.met_ceiling |= is_over;
    return is_over;
}

WP_WIDE static void open_interval(polyanya *p, const wp_interval *interval)
{
    double estimate = estimate_through(p, interval);
    if (!is_over_ceiling(p, p->frontier.root_cost, estimate)) {
        wp_frontier_open_interval(&p->frontier, interval, estimate);
    }
}

WP_INLINE void open_held(void *context)
{
    polyanya *p = context;
    open_interval(p, &p->frontier.held);
}

/* Offers a path to a node that the root sees. */
WP_WIDE static void reach(polyanya *p, wp_node node, wp_fixed_point at)
{
    double cost =
        p->frontier.root_cost + wp_vector_length(wp_vector(p->frontier.root_point.at, at));
    if (wp_frontier_knows(&p->frontier, node, cost)) {
        return;
    }
    double estimate = wp_vector_length(wp_vector(at, p->search->goal.fixed_point));
    if (is_over_ceiling(p, cost, estimate)) {
        return;
    }
    const wp_reflex_vertex *reflex =
        node == p->goal ? NULL : wp_reflex_vertex_at(p->frontier.mesh, node);
    wp_frontier_relax(&p->frontier, node, reflex, cost, estimate);
}

WP_INLINE void on_vertex(void *context, const wp_half_edge *half_edge)
{
    if (half_edge->reflex != WP_NONE) {
        reach(context, half_edge->reflex, half_edge->at);
    }
}

WP_INLINE void pass(polyanya *p, const wp_half_edge *half_edge, wp_fixed_point right,
                    wp_fixed_point left)
{
    wp_interval interval = {right, left, half_edge->twin, p->frontier.root};
    if (!wp_frontier_hold(&p->frontier, &interval)) {
        open_interval(p, &interval);
    }
}

WP_INLINE void on_edge(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                       wp_fixed_point left)
{
    polyanya *p = context;
    if (wp_half_edge_leads_to(half_edge, p->goal_dfs_order)) {
        pass(p, half_edge, right, left);
    }
}

WP_INLINE void on_edge_with_overrides(void *context, const wp_half_edge *half_edge,
                                      wp_fixed_point right, wp_fixed_point left)
{
    polyanya *p = context;
    if (wp_half_edge_leads_to(half_edge, p->goal_dfs_order) ||
        wp_half_edge_leads_to_dead_end_override(half_edge,
                                                p->frontier.mesh->edits.dead_end_overrides)) {
        pass(p, half_edge, right, left);
    }
}

WP_INLINE void spread(void *context, bool is_patched, const wp_interval *interval)
{
    polyanya *p = context;
    wp_fixed_point goal = p->search->goal.fixed_point;
    if (wp_polygon_list_has(
            &p->goal_polygons,
            wp_half_edge_in(p->frontier.mesh, is_patched, interval->entry)->polygon) &&
        wp_interval_includes(interval, wp_vector(p->frontier.root_point.at, goal))) {
        reach(p, p->goal, goal);
    } else if (is_patched) {
        wp_interval_spread(p->frontier.mesh, true, interval, p->frontier.root_point.at,
                           on_edge_with_overrides, on_vertex, p);
    } else {
        wp_interval_spread(p->frontier.mesh, false, interval, p->frontier.root_point.at, on_edge,
                           on_vertex, p);
    }
}

WP_INLINE void take_root(polyanya *p, wp_node root)
{
    p->latest = p->frontier.root = root;
    p->frontier.root_point.at = fixed_point_of(p, root);
    p->frontier.root_cost = wp_nodes_at(&p->search->nodes, root)->cost;
}

WP_WIDE static void cast_shadow(polyanya *p, const wp_reflex_vertex *reflex, wp_fixed_point vector,
                                int shadow)
{
    if (p->frontier.mesh->is_patched) {
        wp_cast_shadow(p->frontier.mesh, true, reflex, p->frontier.root, vector, shadow, spread,
                       on_vertex, p);
    } else {
        wp_cast_shadow(p->frontier.mesh, false, reflex, p->frontier.root, vector, shadow, spread,
                       on_vertex, p);
    }
}

static void radiate(polyanya *p)
{
    wp_search *search = p->search;
    if (wp_polygon_list_has(&p->goal_polygons, search->start.index)) {
        reach(p, p->goal, search->goal.fixed_point);
        return;
    }
    wp_polygon_list incident;
    if (wp_navmesh_incident(p->frontier.mesh, wp_poly_point_of(&search->start), &search->arena,
                            &incident) != WP_OK) {
        p->frontier.lacks_memory = true;
        return;
    }
    for (size_t i = 0; i < incident.count; i++) {
        if (wp_polygon_list_has(&p->goal_polygons, incident.polygons[i])) {
            reach(p, p->goal, search->goal.fixed_point);
        }
        wp_interval_radiate(p->frontier.mesh,
                            (wp_poly_point){p->frontier.root_point.at, incident.polygons[i]},
                            on_edge_with_overrides, on_vertex, p);
    }
}

/* From each node that it expands, a partial search notes how near it gets by heading straight for
 * the goal with the rest of the budget. */
static void note_nearest(polyanya *p, uint32_t polygon)
{
    wp_point root = wp_fixed_to_point(p->frontier.root_point.at);
    wp_point goal = wp_fixed_to_point(p->search->goal.fixed_point);
    double left = p->ceiling / wp_cost_ceiling(1) - p->frontier.root_cost;
    double share = left < wp_distance(root, goal) ? wp_max(left, 0) / wp_distance(root, goal) : 1;
    wp_ray ray = {.from = {p->frontier.root_point.at, polygon},
                  .to = wp_fixed_round(wp_between(root, goal, share))};
    wp_navmesh_cast(p->frontier.mesh, &ray);
    wp_poly_point end = wp_ray_end(p->frontier.mesh, &ray);
    double rise = (wp_navmesh_height(p->frontier.mesh, end) - p->search->goal.height) /
                  p->frontier.mesh->lattice.step;
    double across = wp_distance(wp_fixed_to_point(end.at), goal);
    double distance = rise == 0 ? across : hypot(across, rise);
    if (distance < p->nearest_distance) {
        p->nearest_distance = distance;
        p->nearest_root = p->frontier.root;
        p->nearest = end;
    }
}

/* A winding vertex has a line to the goal on each of its floors. `reflex` is NULL for the start. */
static void note_nearest_around(polyanya *p, const wp_reflex_vertex *reflex)
{
    if (!reflex || !wp_reflex_vertex_is_winding(reflex)) {
        note_nearest(p, poly_point_of(&p->frontier, p->frontier.root).polygon);
        return;
    }
    uint32_t first = reflex->first_half_edge;
    for (uint32_t half_edge = first; half_edge != WP_NONE;
         half_edge = wp_fan_next(p->frontier.mesh, half_edge, first)) {
        note_nearest(p, wp_half_edge_at(p->frontier.mesh, half_edge)->polygon);
    }
}

/* Returns false if there is nothing to expand: the node is closed already, or its path casts no
 * shadow. */
WP_INLINE bool expand_node(polyanya *p, wp_node node)
{
    wp_search *search = p->search;
    wp_record *record = wp_nodes_at(&search->nodes, node);
    if (wp_record_is_closed(&search->nodes, record)) {
        return false;
    }
    const wp_reflex_vertex *reflex =
        node < p->start ? wp_reflex_vertex_at(p->frontier.mesh, node) : NULL;
    wp_fixed_point vector = wp_vector(fixed_point_of(p, record->parent), fixed_point_of(p, node));
    int shadow = reflex ? wp_shadow_of(reflex, vector) : 1;
    if (shadow == 0) {
        return false;
    }
    record->stamp++;
    if (search->observer) {
        wp_frontier_show(&p->frontier, wp_node_item(node), &search->observer->closed);
    }
    take_root(p, node);
    if (node == p->goal) {
        search->outcome = WP_FOUND;
        return true;
    }
    if (search->options.partial) {
        note_nearest_around(p, reflex);
    }
    if (reflex) {
        cast_shadow(p, reflex, vector, shadow);
    } else {
        radiate(p);
    }
    return true;
}

WP_INLINE wp_status step_in(wp_search *search, bool is_patched, wp_budget budget)
{
    polyanya *p = search->state;
    p->frontier.observer = search->observer;
    while (search->outcome == WP_SEARCHING && budget.expansions > 0 && budget.work-- > 0) {
        wp_heap_key key = wp_open_take(&search->open);
        if (key == WP_NO_KEY) {
            search->outcome = p->frontier.met_ceiling ? WP_OVER_MAX_COST : WP_UNREACHABLE;
            break;
        }
        uint32_t item = (uint32_t)key;
        if (!(item & WP_ITEM_IS_NODE)) {
            p->frontier.held = wp_frontier_close_interval(&p->frontier, item);
            p->frontier.child_count = 1;
            take_root(p, p->frontier.held.root);
        } else if (!expand_node(p, item >> 1)) {
            continue;
        }
        budget.work -= wp_frontier_follow_held(&p->frontier, is_patched, spread, open_held) / 2;
        budget.expansions--;
        search->expanded++;
        if (p->frontier.lacks_memory) {
            return WP_NO_MEMORY;
        }
    }
    return WP_OK;
}

WP_WIDE static wp_status step(wp_search *search, wp_budget budget)
{
    return step_in(search, false, budget);
}

WP_WIDE static wp_status step_patched(wp_search *search, wp_budget budget)
{
    return step_in(search, true, budget);
}

static wp_status trace(wp_search *search)
{
    const polyanya *p = search->state;
    bool is_short = search->outcome != WP_FOUND && wp_search_falls_short(search);
    search->turns.count = 0;
    bool has_memory = !is_short || WP_PUSH(&search->turns, p->nearest);
    for (wp_node node = is_short ? p->nearest_root : p->latest; has_memory;
         node = wp_nodes_at(&search->nodes, node)->parent) {
        has_memory = WP_PUSH(&search->turns, poly_point_of(&p->frontier, node));
        if (has_memory && node == p->start) {
            WP_REVERSE(&search->turns);
            return wp_navmesh_finish_path(p->frontier.mesh, search, &search->start, &search->goal,
                                          true);
        }
    }
    return WP_NO_MEMORY;
}

static wp_status start_between_points(const wp_navmesh *mesh, wp_search *search)
{
    static const wp_search_ops search_ops[] = {{.step = step, .trace = trace},
                                               {.step = step_patched, .trace = trace}};
    const wp_path_options *options = &search->options;
    WP_ASSERT(options->movement.prices.uniform && !wp_needs_goal_search(search));
    wp_node start = (wp_node)wp_navmesh_reflex_vertex_span(mesh);
    polyanya *p = wp_arena_allocate(&search->arena, 1, sizeof *p);
    if (!p) {
        return WP_NO_MEMORY;
    }
    *p = (polyanya){
        .frontier = {mesh, &search->nodes, &search->open, &search->scratch, poly_point_of,
                     .free_slot = WP_NONE},
        .search = search,
        .start = start,
        .goal = start + 1,
        .goal_dfs_order = wp_polygon_at(mesh, search->goal.index)->dfs_order,
        .ceiling = wp_cost_ceiling(options->max_cost) / options->movement.prices.least /
                   mesh->lattice.step,
        .latest = start,
        .nearest_root = start,
        .nearest = wp_poly_point_of(&search->start),
        .nearest_distance = INFINITY,
    };
    WP_TRY(wp_navmesh_incident(mesh, wp_poly_point_of(&search->goal), &search->arena,
                               &p->goal_polygons));
    WP_TRY(wp_nodes_begin(&search->nodes, wp_navmesh_reflex_vertex_span(mesh) + 2, false));
    wp_record *record = wp_nodes_write(&search->nodes, start);
    if (!record) {
        return WP_NO_MEMORY;
    }
    *record = (wp_record){.cost = 0, .parent = start, .stamp = search->nodes.stamp};
    wp_open_begin(&search->open, wp_node_item(start));
    search->optimal = true;
    search->search_ops = &search_ops[mesh->is_patched];
    search->state = p;
    return WP_OK;
}

static wp_status check(const wp_space *space, const wp_path_options *options)
{
    (void)space;
    return options->movement.prices.uniform ? WP_OK : WP_NEEDS_UNIFORM_COST;
}

static wp_status start_on_mesh(wp_search *search, const wp_navmesh *mesh)
{
    return wp_needs_goal_search(search) ? wp_polyanya_goals_start(mesh, search)
                                        : start_between_points(mesh, search);
}

const wp_algorithm_def wp_polyanya = {.runs_on = WP_RUNS_ON_MESHES,
                                      .guidance = WP_TAKES_STRAIGHT_LINE,
                                      .check = check,
                                      .start_on_mesh = start_on_mesh};
