#include "navmesh/search/polyanya_multi.h"

#include <stdlib.h>

/* An interval is pruned only if it is beaten by more than the error in the ends of its rays. */
#define CLEARLY_BEATEN (1 - 1e-9)

enum {
    STEINER_POINTS_AN_EDGE = 4
};

static wp_status status_of(const wp_polyanya_multi *multi)
{
    return multi->frontier.lacks_memory ? WP_NO_MEMORY : multi->status;
}

wp_fixed_point wp_polyanya_multi_fixed_point(const wp_polyanya_multi *multi, wp_node node)
{
    if (node < multi->first_entry) {
        return wp_reflex_vertex_at(multi->frontier.mesh, node)->at;
    }
    if (node >= multi->first_source) {
        return multi->sources.items[node - multi->first_source].at;
    }
    if (node < multi->first_steiner) {
        return multi->endpoints.ends[wp_polyanya_multi_end(multi, node)].fixed_point;
    }
    uint32_t steiner = node - multi->first_steiner;
    double share = (steiner % STEINER_POINTS_AN_EDGE + 0.5) / STEINER_POINTS_AN_EDGE;
    return wp_fixed_round(
        wp_half_edge_point(multi->frontier.mesh, steiner / STEINER_POINTS_AN_EDGE, share));
}

/* A Steiner point may be one step outside the polygon that this returns. */
static uint32_t polygon_of(const wp_polyanya_multi *multi, wp_node node)
{
    if (node >= multi->first_source) {
        return multi->sources.items[node - multi->first_source].polygon;
    }
    if (wp_polyanya_multi_end(multi, node) != WP_NO_END) {
        return multi->endpoints.ends[wp_polyanya_multi_end(multi, node)].index;
    }
    uint32_t half_edge = node < multi->first_entry
                             ? wp_reflex_vertex_at(multi->frontier.mesh, node)->first_half_edge
                             : (node - multi->first_steiner) / STEINER_POINTS_AN_EDGE;
    return wp_half_edge_at(multi->frontier.mesh, half_edge)->polygon;
}

static void take_root(wp_polyanya_multi *multi, wp_node root)
{
    multi->frontier.root = root;
    multi->frontier.root_point = wp_polyanya_multi_poly_point(multi, root);
    multi->frontier.root_cost = wp_polyanya_multi_cost(multi, root);
}

wp_poly_point wp_polyanya_multi_poly_point(const wp_polyanya_multi *multi, wp_node node)
{
    return (wp_poly_point){wp_polyanya_multi_fixed_point(multi, node), polygon_of(multi, node)};
}

static wp_poly_point locate_node(const wp_frontier *frontier, wp_node node)
{
    return wp_polyanya_multi_poly_point((const wp_polyanya_multi *)frontier, node);
}

/* Whether a path that costs `cost` so far, and at least `estimate` more to the goals, can be
 * pruned. */
static bool is_hopeless(wp_polyanya_multi *multi, double cost, double estimate)
{
    /* Rounding may have put a goal a little nearer than the estimate has it. */
    double rest =
        multi->region && !multi->fills_budget ? wp_max(estimate - multi->region->slack, 0) : 0;
    bool is_over = cost + rest > multi->ceiling;
    multi->frontier.met_ceiling |= is_over;
    return is_over || cost + estimate > multi->bound;
}

static double estimate_walk(const wp_polyanya_multi *multi, wp_node node, wp_fixed_point at)
{
    return node >= multi->first_exit &&
                   wp_goal_region_is_met(multi->region,
                                         (wp_poly_point){at, polygon_of(multi, node)})
               ? 0
               : wp_max(wp_goal_region_gap(multi->region, wp_fixed_to_point(at), NULL), 0);
}

static double estimate_node(const wp_polyanya_multi *multi, wp_node node, wp_fixed_point at)
{
    wp_point point = wp_fixed_to_point(at);
    return multi->region ? wp_min(estimate_walk(multi, node, at),
                                  wp_shortcuts_bound(&multi->shortcuts, (wp_box){point, point}))
                         : 0;
}

/* The reflex vertex that a node is, if paths go on from it only into its shadow; or else NULL. */
static const wp_reflex_vertex *shadow_caster(const wp_polyanya_multi *multi, wp_node node)
{
    bool casts = node < multi->first_entry && multi->movement->prices.uniform;
    return casts ? wp_reflex_vertex_at(multi->frontier.mesh, node) : NULL;
}

/* Offers a path from the root to the node at `at`, whose total cost is `cost`. */
static void reach(wp_polyanya_multi *multi, wp_node node, wp_fixed_point at, double cost)
{
    if (wp_frontier_knows(&multi->frontier, node, cost)) {
        return;
    }
    double estimate = estimate_node(multi, node, at);
    if (is_hopeless(multi, cost, estimate)) {
        return;
    }
    wp_frontier_relax(&multi->frontier, node, shadow_caster(multi, node), cost, estimate);
}

static void walk_to(wp_polyanya_multi *multi, wp_node node, wp_fixed_point at, double rate)
{
    reach(multi, node, at,
          multi->frontier.root_cost +
              rate * wp_vector_length(wp_vector(multi->frontier.root_point.at, at)));
}

WP_INLINE void on_vertex(void *context, const wp_half_edge *half_edge)
{
    if (half_edge->reflex != WP_NONE) {
        walk_to(context, half_edge->reflex, half_edge->at, 1);
    }
}

/* Whether the path to `end` is cheaper through the reflex vertex where `half_edge` starts. `end` is
 * relative to the root. */
WP_INLINE bool is_beaten(const wp_polyanya_multi *multi, const wp_half_edge *half_edge,
                         wp_point end)
{
    if (half_edge->reflex == WP_NONE) {
        return false;
    }
    const wp_record *known = wp_nodes_at(multi->frontier.nodes, half_edge->reflex);
    return wp_record_is_seen(multi->frontier.nodes, known) &&
           known->cost + wp_distance(wp_fixed_to_point(
                                         wp_vector(multi->frontier.root_point.at, half_edge->at)),
                                     end) <
               (multi->frontier.root_cost + wp_distance((wp_point){0, 0}, end)) * CLEARLY_BEATEN;
}

/* Returns the least distance from the root to the interval, or INFINITY if the interval can be
 * pruned. */
static double assess(const wp_polyanya_multi *multi, const wp_interval *interval, wp_point ends[2])
{
    const wp_half_edge *entry = wp_half_edge_at(multi->frontier.mesh, interval->entry);
    wp_interval_ends(multi->frontier.mesh, interval, multi->frontier.root_point.at, ends);
    return is_beaten(multi, entry, ends[0]) ||
                   is_beaten(multi, wp_half_edge_at(multi->frontier.mesh, entry->next), ends[1])
               ? INFINITY
               : wp_segment_distance(ends[0], ends[1], (wp_point){0, 0});
}

static double estimate_interval(const wp_polyanya_multi *multi, const wp_interval *interval,
                                double near)
{
    if (!multi->region) {
        return near;
    }
    wp_point ends[2];
    wp_interval_ends(multi->frontier.mesh, interval, multi->frontier.root_point.at, ends);
    wp_point root = wp_fixed_to_point(multi->frontier.root_point.at);
    wp_box box = wp_box_of(ends, 2);
    box = (wp_box){{box.low.x + root.x, box.low.y + root.y},
                   {box.high.x + root.x, box.high.y + root.y}};
    return wp_min(wp_goal_region_estimate(multi->region, root, ends, near),
                  near + wp_shortcuts_bound(&multi->shortcuts, box));
}

static void open_interval(wp_polyanya_multi *multi, const wp_interval *interval, double near)
{
    double estimate = estimate_interval(multi, interval, near);
    if (!is_hopeless(multi, multi->frontier.root_cost + near, estimate - near)) {
        wp_frontier_open_interval(&multi->frontier, interval, estimate);
    }
}

static void open_held(void *context)
{
    wp_polyanya_multi *multi = context;
    open_interval(multi, &multi->frontier.held, multi->held_near);
}

static void pass(wp_polyanya_multi *multi, const wp_interval *interval)
{
    wp_point ends[2];
    double near = assess(multi, interval, ends);
    if (isinf(near) || is_hopeless(multi, multi->frontier.root_cost + near, 0)) {
        return;
    }
    if (wp_frontier_hold(&multi->frontier, interval)) {
        multi->held_near = near;
    } else {
        open_interval(multi, interval, near);
    }
}

WP_INLINE void on_edge(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                       wp_fixed_point left)
{
    wp_polyanya_multi *multi = context;
    if (half_edge->twin != WP_NONE &&
        (!multi->dfs_orders ||
         wp_half_edge_leads_to_dead_end_override(half_edge, multi->dfs_orders) ||
         wp_half_edge_leads_to_dead_end_override(half_edge,
                                                 multi->frontier.mesh->edits.dead_end_overrides))) {
        pass(multi, &(wp_interval){right, left, half_edge->twin, multi->frontier.root});
    }
}

static void view(wp_polyanya_multi *multi, uint32_t polygon, const wp_interval *interval,
                 double near)
{
    multi->status =
        multi->status == WP_OK ? multi->visit(multi, polygon, interval, near) : multi->status;
    const wp_link_endpoints *endpoints = &multi->endpoints;
    WP_KEYED_EACH (slot, &endpoints->by_polygon, polygon) {
        uint32_t end = endpoints->by_polygon.items[slot].item;
        if (wp_interval_includes(interval, wp_vector(multi->frontier.root_point.at,
                                                     endpoints->ends[end].fixed_point))) {
            walk_to(multi, multi->first_entry + end, endpoints->ends[end].fixed_point,
                    wp_polyanya_multi_rate(multi, polygon));
        }
    }
}

static void spread(wp_polyanya_multi *multi, const wp_interval *interval, double near)
{
    const wp_navmesh *mesh = multi->frontier.mesh;
    view(multi, wp_half_edge_at(mesh, interval->entry)->polygon, interval, near);
    wp_interval_spread(mesh, mesh->is_patched, interval, multi->frontier.root_point.at, on_edge,
                       on_vertex, multi);
}

static void on_shadow(void *context, bool is_patched, const wp_interval *interval)
{
    (void)is_patched;
    spread(context, interval, 0);
}

static void spread_held(void *context, bool is_patched, const wp_interval *interval)
{
    (void)is_patched;
    wp_polyanya_multi *multi = context;
    spread(multi, interval, multi->held_near);
}

static void cross_to_steiner_points(wp_polyanya_multi *multi, uint32_t polygon)
{
    double rate = wp_polyanya_multi_rate(multi, polygon);
    WP_HALF_EDGES_EACH(i, multi->frontier.mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(multi->frontier.mesh, i);
        if (half_edge->reflex != WP_NONE) {
            walk_to(multi, half_edge->reflex, half_edge->at, rate);
        }
        wp_node first = multi->first_steiner +
                        (half_edge->twin < i ? half_edge->twin : i) * STEINER_POINTS_AN_EDGE;
        for (wp_node steiner = first;
             half_edge->twin != WP_NONE && steiner < first + STEINER_POINTS_AN_EDGE; steiner++) {
            if (!wp_frontier_knows(&multi->frontier, steiner, multi->frontier.root_cost)) {
                walk_to(multi, steiner, wp_polyanya_multi_fixed_point(multi, steiner), rate);
            }
        }
        multi->budget.work--;
    }
}

static void radiate(wp_polyanya_multi *multi)
{
    const wp_navmesh *mesh = multi->frontier.mesh;
    uint32_t pair[] = {multi->frontier.root_point.polygon, WP_NONE};
    wp_polygon_list incident = {pair, 2};
    if (multi->frontier.root >= multi->first_steiner &&
        multi->frontier.root < multi->first_source) {
        pair[1] = wp_half_edge_beyond(
            mesh, wp_half_edge_at(mesh, (multi->frontier.root - multi->first_steiner) /
                                            STEINER_POINTS_AN_EDGE));
    } else {
        multi->frontier.lacks_memory |=
            wp_navmesh_incident(mesh, multi->frontier.root_point, multi->arena, &incident) != WP_OK;
    }
    for (size_t i = 0; i < incident.count; i++) {
        view(multi, incident.polygons[i], &(wp_interval){.root = multi->frontier.root}, 0);
        if (multi->movement->prices.uniform) {
            wp_interval_radiate(
                mesh, (wp_poly_point){multi->frontier.root_point.at, incident.polygons[i]}, on_edge,
                on_vertex, multi);
        } else {
            cross_to_steiner_points(multi, incident.polygons[i]);
        }
    }
}

/* An exit is of no use if walking there is as cheap. */
static void take_links(wp_polyanya_multi *multi, uint32_t end)
{
    WP_OFFMESH_LINKS_EACH(link, multi->movement->offmesh_links, end, multi->direction)
    {
        uint32_t exit = wp_offmesh_link_exit(link, multi->direction);
        double cost = multi->frontier.root_cost +
                      wp_offmesh_link_cost(link, &multi->movement->prices) / multi->unit;
        if (isfinite(cost) &&
            !wp_frontier_knows(&multi->frontier, multi->first_entry + exit, cost)) {
            reach(multi, multi->first_exit + exit, multi->endpoints.ends[exit].fixed_point, cost);
        }
        multi->budget.work--;
    }
}

/* Returns false if there is nothing to expand: the node is closed already, or its path casts no
 * shadow. */
static bool expand_node(wp_polyanya_multi *multi, wp_node node)
{
    const wp_navmesh *mesh = multi->frontier.mesh;
    const wp_reflex_vertex *reflex = shadow_caster(multi, node);
    wp_fixed_point vector = {0, 0};
    int shadow = 1;
    if (reflex) {
        wp_node parent = wp_polyanya_multi_parent(multi, node);
        vector = wp_vector(wp_polyanya_multi_fixed_point(multi, parent), reflex->at);
        shadow = wp_shadow_of(reflex, vector);
    }
    if (node < multi->first_source) {
        wp_record *record = wp_nodes_at(multi->frontier.nodes, node);
        if (shadow == 0 || wp_record_is_closed(multi->frontier.nodes, record)) {
            return false;
        }
        record->stamp++;
    }
    if (multi->frontier.observer) {
        wp_frontier_show(&multi->frontier, wp_node_item(node), &multi->frontier.observer->closed);
    }
    take_root(multi, node);
    if (reflex) {
        wp_cast_shadow(mesh, mesh->is_patched, reflex, node, vector, shadow, on_shadow, on_vertex,
                       multi);
    } else if (node >= multi->first_entry && node < multi->first_exit) {
        take_links(multi, node - multi->first_entry);
    } else {
        radiate(multi);
    }
    return true;
}

wp_status wp_polyanya_multi_step(wp_polyanya_multi *multi)
{
    while (status_of(multi) == WP_OK && !multi->is_spent) {
        wp_heap_key key = wp_open_take(multi->frontier.open);
        multi->is_spent = key >= wp_open_key(multi->bound, 0, 0);
        if (multi->is_spent || multi->budget.expansions == 0 || multi->budget.work <= 0) {
            multi->frontier.open->held = key;
            break;
        }
        uint32_t item = (uint32_t)key;
        multi->latest_key = key;
        multi->budget.work--;
        if (!(item & WP_ITEM_IS_NODE)) {
            /* More costs are known by now, so the interval may be pruned after all. */
            wp_interval interval = wp_frontier_close_interval(&multi->frontier, item);
            take_root(multi, interval.root);
            pass(multi, &interval);
        } else if (!expand_node(multi, item >> 1)) {
            continue;
        }
        int64_t crossed = wp_frontier_follow_held(
            &multi->frontier, multi->frontier.mesh->is_patched, spread_held, open_held);
        multi->budget.work -= crossed;
        multi->budget.expansions--;
        multi->expanded++;
    }
    return status_of(multi);
}

static double estimate_end(const void *context, uint32_t end)
{
    const wp_polyanya_multi *multi = context;
    return estimate_walk(multi, multi->first_exit + end, multi->endpoints.ends[end].fixed_point) *
           multi->unit;
}

static void find_shortcuts(wp_polyanya_multi *multi)
{
    wp_shortcuts *shortcuts = &multi->shortcuts;
    *shortcuts = wp_shortcuts_find(multi->movement, multi->direction, multi->movement->prices.least,
                                   estimate_end, multi);
    shortcuts->least /= multi->unit;
    shortcuts->rate = 1;
    for (size_t i = 0; i < shortcuts->count; i++) {
        shortcuts->entries[i] =
            wp_box_grown(wp_lattice_box(&multi->frontier.mesh->lattice, shortcuts->entries[i]),
                         multi->region->slack);
    }
}

wp_status wp_polyanya_multi_begin(wp_polyanya_multi *multi, double max_cost)
{
    const wp_navmesh *mesh = multi->frontier.mesh;
    const wp_prices *prices = &multi->movement->prices;
    WP_TRY(wp_link_endpoints_create(&multi->endpoints, mesh, multi->movement->offmesh_links,
                                    multi->arena));
    multi->unit = mesh->lattice.step * prices->least;
    multi->ceiling = isinf(max_cost) ? max_cost : wp_cost_ceiling(max_cost) / multi->unit;
    multi->bound = INFINITY;
    multi->first_entry = (wp_node)wp_navmesh_reflex_vertex_span(mesh);
    multi->first_exit = multi->first_entry + multi->endpoints.count;
    multi->first_steiner = multi->first_exit + multi->endpoints.count;
    multi->first_source =
        multi->first_steiner +
        (prices->uniform ? 0 : (wp_node)wp_navmesh_half_edge_span(mesh) * STEINER_POINTS_AN_EDGE);
    multi->frontier.root = multi->first_source;
    multi->frontier.slots = &multi->slots;
    multi->frontier.locate_node = locate_node;
    multi->frontier.free_slot = WP_NONE;
    multi->frontier.open->heap.count = 0;
    multi->frontier.open->held = WP_NO_KEY;
    if (multi->region && multi->endpoints.count > 0) {
        find_shortcuts(multi);
    }
    return wp_nodes_begin(multi->frontier.nodes, multi->first_source, false);
}

void wp_polyanya_multi_free_scratch(wp_polyanya_multi *multi)
{
    WP_ARRAY_FREE(&multi->slots);
}

void wp_polyanya_multi_destroy(wp_polyanya_multi *multi)
{
    wp_polyanya_multi_free_scratch(multi);
    WP_ARRAY_FREE(&multi->sources);
}

wp_status wp_polyanya_multi_add_source(wp_polyanya_multi *multi, wp_poly_point point)
{
    wp_node node = multi->first_source + (wp_node)multi->sources.count;
    WP_TRY_ALLOC(WP_PUSH(&multi->sources, point));
    wp_frontier_open(&multi->frontier, wp_node_item(node), 0, 0);
    return status_of(multi);
}

wp_status wp_polyanya_multi_add_sources_at(wp_polyanya_multi *multi, wp_poly_point given)
{
    wp_polygon_list left;
    WP_TRY(wp_navmesh_all_incident(multi->frontier.mesh, given, multi->arena, &left));
    while (left.count > 0) {
        wp_poly_point point = {given.at, left.polygons[0]};
        wp_polygon_list area;
        WP_TRY(wp_navmesh_incident(multi->frontier.mesh, point, multi->arena, &area));
        WP_TRY(wp_polyanya_multi_add_source(multi, point));
        size_t kept = 0;
        for (size_t i = 1; i < left.count; i++) {
            left.polygons[kept] = left.polygons[i];
            kept += !wp_polygon_list_has(&area, left.polygons[i]);
        }
        left.count = kept;
    }
    return WP_OK;
}

wp_status wp_polyanya_multi_seed(wp_polyanya_multi *multi, wp_node node, wp_poly_point goal,
                                 double cost)
{
    WP_TRY_ALLOC(WP_PUSH(&multi->sources, goal));
    take_root(multi, multi->first_source + (wp_node)multi->sources.count - 1);
    reach(multi, node, wp_polyanya_multi_fixed_point(multi, node), cost);
    return status_of(multi);
}

wp_status wp_polyanya_multi_confine(wp_polyanya_multi *multi, const wp_keyed_list *polygons)
{
    const wp_keyed_list *lists[] = {polygons, &multi->endpoints.by_polygon};
    size_t count = lists[0]->count + lists[1]->count;
    if (count == 0) {
        multi->bound = 0;
        return WP_OK;
    }
    wp_dead_end_overrides *dfs_orders =
        wp_arena_allocate(multi->arena, 1, sizeof *dfs_orders + count * sizeof(uint32_t));
    WP_TRY_ALLOC(dfs_orders);
    dfs_orders->count = 0;
    for (size_t list = 0; list < WP_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            dfs_orders->dfs_orders[dfs_orders->count++] =
                wp_polygon_at(multi->frontier.mesh, wp_set_member(lists[list], i))->dfs_order;
        }
    }
    qsort(dfs_orders->dfs_orders, count, sizeof(uint32_t), wp_compare_indices);
    multi->dfs_orders = dfs_orders;
    return WP_OK;
}
