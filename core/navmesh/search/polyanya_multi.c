#include "navmesh/search/polyanya_multi.h"

#include <stdlib.h>

/* A cone must be beaten by more than the ends of its rays may be wrong. */
#define CLEARLY_BEATEN (1 - 1e-9)

enum {
    MARKS_A_SIDE = 4
};

static wp_status status_of(const wp_polyanya_multi *wave)
{
    return wave->frontier.lacks_memory ? WP_NO_MEMORY : wave->status;
}

wp_fixed_point wp_polyanya_multi_fixed_point(const wp_polyanya_multi *wave, wp_node node)
{
    if (node < wave->first_entry) {
        return wp_reflex_vertex_at(wave->frontier.mesh, node)->at;
    }
    if (node >= wave->first_source) {
        return wave->sources.items[node - wave->first_source].at;
    }
    if (node < wave->first_mark) {
        return wave->gates.ends[wp_polyanya_multi_end(wave, node)].fixed_point;
    }
    uint32_t mark = node - wave->first_mark;
    double share = (mark % MARKS_A_SIDE + 0.5) / MARKS_A_SIDE;
    return wp_fixed_round(wp_half_edge_point(wave->frontier.mesh, mark / MARKS_A_SIDE, share));
}

/* A mark may be a step outside it. */
static uint32_t polygon_of(const wp_polyanya_multi *wave, wp_node node)
{
    if (node >= wave->first_source) {
        return wave->sources.items[node - wave->first_source].polygon;
    }
    if (wp_polyanya_multi_end(wave, node) != WP_NO_END) {
        return wave->gates.ends[wp_polyanya_multi_end(wave, node)].index;
    }
    uint32_t half_edge = node < wave->first_entry
                             ? wp_reflex_vertex_at(wave->frontier.mesh, node)->first_half_edge
                             : (node - wave->first_mark) / MARKS_A_SIDE;
    return wp_half_edge_at(wave->frontier.mesh, half_edge)->polygon;
}

static void take_root(wp_polyanya_multi *wave, wp_node root)
{
    wave->frontier.root = root;
    wave->frontier.root_point = wp_polyanya_multi_place(wave, root);
    wave->frontier.root_cost = wp_polyanya_multi_cost(wave, root);
}

wp_poly_point wp_polyanya_multi_place(const wp_polyanya_multi *wave, wp_node node)
{
    return (wp_poly_point){wp_polyanya_multi_fixed_point(wave, node), polygon_of(wave, node)};
}

static wp_poly_point locate_node(const wp_frontier *frontier, wp_node node)
{
    return wp_polyanya_multi_place((const wp_polyanya_multi *)frontier, node);
}

/* For a way that costs so much, and at least `estimate` more to the goals. */
static bool is_hopeless(wp_polyanya_multi *wave, double cost, double estimate)
{
    /* Rounding may have put a goal a little nearer than the estimate has it. */
    double rest = wave->aim && !wave->fills_budget ? wp_max(estimate - wave->aim->slack, 0) : 0;
    bool is_over = cost + rest > wave->ceiling;
    wave->frontier.met_ceiling |= is_over;
    return is_over || cost + estimate > wave->bound;
}

static double estimate_walk(const wp_polyanya_multi *wave, wp_node node, wp_fixed_point fixed_point)
{
    return node >= wave->first_exit &&
                   wp_goal_region_is_met(wave->aim,
                                         (wp_poly_point){fixed_point, polygon_of(wave, node)})
               ? 0
               : wp_max(wp_goal_region_gap(wave->aim, wp_fixed_to_point(fixed_point), NULL), 0);
}

static double estimate_node(const wp_polyanya_multi *wave, wp_node node, wp_fixed_point fixed_point)
{
    wp_point point = wp_fixed_to_point(fixed_point);
    return wave->aim ? wp_min(estimate_walk(wave, node, fixed_point),
                              wp_shortcuts_bound(&wave->shortcuts, (wp_box){point, point}))
                     : 0;
}

/* The reflex vertex that a node is, if paths go on from it only into its shadow; or else NULL. */
static const wp_reflex_vertex *shadow_caster(const wp_polyanya_multi *wave, wp_node node)
{
    bool casts = node < wave->first_entry && wave->movement->prices.uniform;
    return casts ? wp_reflex_vertex_at(wave->frontier.mesh, node) : NULL;
}

/* The root leads to the node, which is at that fixed point, for `cost` in all. */
static void reach(wp_polyanya_multi *wave, wp_node node, wp_fixed_point at, double cost)
{
    if (wp_frontier_knows(&wave->frontier, node, cost)) {
        return;
    }
    double estimate = estimate_node(wave, node, at);
    if (is_hopeless(wave, cost, estimate)) {
        return;
    }
    wp_frontier_relax(&wave->frontier, node, shadow_caster(wave, node), cost, estimate);
}

static void walk_to(wp_polyanya_multi *wave, wp_node node, wp_fixed_point at, double rate)
{
    reach(wave, node, at,
          wave->frontier.root_cost +
              rate * wp_way_length(wp_way(wave->frontier.root_point.at, at)));
}

WP_INLINE void sight(void *context, const wp_half_edge *half_edge)
{
    if (half_edge->corner != WP_NONE) {
        walk_to(context, half_edge->corner, half_edge->at, 1);
    }
}

/* Whether the corner where `half_edge` starts is a cheaper way to `end`, which is from the root. */
WP_INLINE bool is_beaten(const wp_polyanya_multi *wave, const wp_half_edge *half_edge, wp_point end)
{
    if (half_edge->corner == WP_NONE) {
        return false;
    }
    const wp_record *known = wp_nodes_at(wave->frontier.nodes, half_edge->corner);
    return wp_record_is_seen(wave->frontier.nodes, known) &&
           known->cost + wp_distance(
                             wp_fixed_to_point(wp_way(wave->frontier.root_point.at, half_edge->at)),
                             end) <
               (wave->frontier.root_cost + wp_distance((wp_point){0, 0}, end)) * CLEARLY_BEATEN;
}

/* The least distance from the root to the cone's part of its side; INFINITY if it is of no use. */
static double assess(const wp_polyanya_multi *wave, const wp_interval *cone, wp_point ends[2])
{
    const wp_half_edge *entry = wp_half_edge_at(wave->frontier.mesh, cone->entry);
    wp_interval_ends(wave->frontier.mesh, cone, wave->frontier.root_point.at, ends);
    return is_beaten(wave, entry, ends[0]) ||
                   is_beaten(wave, wp_half_edge_at(wave->frontier.mesh, entry->next), ends[1])
               ? INFINITY
               : wp_segment_distance(ends[0], ends[1], (wp_point){0, 0});
}

static double estimate_cone(const wp_polyanya_multi *wave, const wp_interval *cone, double near)
{
    if (!wave->aim) {
        return near;
    }
    wp_point ends[2];
    wp_interval_ends(wave->frontier.mesh, cone, wave->frontier.root_point.at, ends);
    wp_point root = wp_fixed_to_point(wave->frontier.root_point.at);
    wp_box box = wp_box_of(ends, 2);
    box = (wp_box){{box.low.x + root.x, box.low.y + root.y},
                   {box.high.x + root.x, box.high.y + root.y}};
    return wp_min(wp_goal_region_estimate(wave->aim, root, ends, near),
                  near + wp_shortcuts_bound(&wave->shortcuts, box));
}

static void open_cone(wp_polyanya_multi *wave, const wp_interval *cone, double near)
{
    double estimate = estimate_cone(wave, cone, near);
    if (!is_hopeless(wave, wave->frontier.root_cost + near, estimate - near)) {
        wp_frontier_open_interval(&wave->frontier, cone, estimate);
    }
}

static void open_held(void *context)
{
    wp_polyanya_multi *wave = context;
    open_cone(wave, &wave->frontier.held, wave->held_near);
}

static void pass(wp_polyanya_multi *wave, const wp_interval *cone)
{
    wp_point ends[2];
    double near = assess(wave, cone, ends);
    if (isinf(near) || is_hopeless(wave, wave->frontier.root_cost + near, 0)) {
        return;
    }
    if (wp_frontier_hold(&wave->frontier, cone)) {
        wave->held_near = near;
    } else {
        open_cone(wave, cone, near);
    }
}

WP_INLINE void fall(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                    wp_fixed_point left)
{
    wp_polyanya_multi *wave = context;
    if (half_edge->twin != WP_NONE &&
        (!wave->ranks || wp_half_edge_leads_to_dead_end_override(half_edge, wave->ranks) ||
         wp_half_edge_leads_to_dead_end_override(half_edge,
                                                 wave->frontier.mesh->edits.dead_end_overrides))) {
        pass(wave, &(wp_interval){right, left, half_edge->twin, wave->frontier.root});
    }
}

static void view(wp_polyanya_multi *wave, uint32_t polygon, const wp_interval *cone, double near)
{
    wave->status = wave->status == WP_OK ? wave->visit(wave, polygon, cone, near) : wave->status;
    const wp_link_endpoints *gates = &wave->gates;
    WP_KEYED_EACH (place, &gates->by_polygon, polygon) {
        uint32_t end = gates->by_polygon.items[place].item;
        if (wp_interval_includes(
                cone, wp_way(wave->frontier.root_point.at, gates->ends[end].fixed_point))) {
            walk_to(wave, wave->first_entry + end, gates->ends[end].fixed_point,
                    wp_polyanya_multi_rate(wave, polygon));
        }
    }
}

static void spread(wp_polyanya_multi *wave, const wp_interval *cone, double near)
{
    const wp_navmesh *mesh = wave->frontier.mesh;
    view(wave, wp_half_edge_at(mesh, cone->entry)->polygon, cone, near);
    wp_interval_spread(mesh, mesh->is_patched, cone, wave->frontier.root_point.at, fall, sight,
                       wave);
}

static void shade(void *context, bool is_patched, const wp_interval *cone)
{
    (void)is_patched;
    spread(context, cone, 0);
}

static void spread_held(void *context, bool is_patched, const wp_interval *cone)
{
    (void)is_patched;
    wp_polyanya_multi *wave = context;
    spread(wave, cone, wave->held_near);
}

static void cross_to_marks(wp_polyanya_multi *wave, uint32_t polygon)
{
    double rate = wp_polyanya_multi_rate(wave, polygon);
    WP_HALF_EDGES_EACH(i, wave->frontier.mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(wave->frontier.mesh, i);
        if (half_edge->corner != WP_NONE) {
            walk_to(wave, half_edge->corner, half_edge->at, rate);
        }
        wp_node first =
            wave->first_mark + (half_edge->twin < i ? half_edge->twin : i) * MARKS_A_SIDE;
        for (wp_node mark = first; half_edge->twin != WP_NONE && mark < first + MARKS_A_SIDE;
             mark++) {
            if (!wp_frontier_knows(&wave->frontier, mark, wave->frontier.root_cost)) {
                walk_to(wave, mark, wp_polyanya_multi_fixed_point(wave, mark), rate);
            }
        }
        wave->budget.work--;
    }
}

static void radiate(wp_polyanya_multi *wave)
{
    const wp_navmesh *mesh = wave->frontier.mesh;
    uint32_t pair[] = {wave->frontier.root_point.polygon, WP_NONE};
    wp_holders holders = {pair, 2};
    if (wave->frontier.root >= wave->first_mark && wave->frontier.root < wave->first_source) {
        pair[1] = wp_half_edge_beyond(
            mesh, wp_half_edge_at(mesh, (wave->frontier.root - wave->first_mark) / MARKS_A_SIDE));
    } else {
        wave->frontier.lacks_memory |=
            wp_navmesh_holders(mesh, wave->frontier.root_point, wave->arena, &holders) != WP_OK;
    }
    for (size_t i = 0; i < holders.count; i++) {
        view(wave, holders.polygons[i], &(wp_interval){.root = wave->frontier.root}, 0);
        if (wave->movement->prices.uniform) {
            wp_interval_radiate(mesh,
                                (wp_poly_point){wave->frontier.root_point.at, holders.polygons[i]},
                                fall, sight, wave);
        } else {
            cross_to_marks(wave, holders.polygons[i]);
        }
    }
}

/* An exit is of no use if it is as cheap to walk there. */
static void take_links(wp_polyanya_multi *wave, uint32_t end)
{
    WP_OFFMESH_LINKS_EACH(offmesh_link, wave->movement->offmesh_links, end, wave->direction)
    {
        uint32_t exit = wp_offmesh_link_exit(offmesh_link, wave->direction);
        double cost = wave->frontier.root_cost +
                      wp_offmesh_link_cost(offmesh_link, &wave->movement->prices) / wave->unit;
        if (isfinite(cost) && !wp_frontier_knows(&wave->frontier, wave->first_entry + exit, cost)) {
            reach(wave, wave->first_exit + exit, wave->gates.ends[exit].fixed_point, cost);
        }
        wave->budget.work--;
    }
}

/* False if the node has nothing to expand: an older key of it, or a way that casts no shadow. */
static bool expand_node(wp_polyanya_multi *wave, wp_node node)
{
    const wp_navmesh *mesh = wave->frontier.mesh;
    const wp_reflex_vertex *corner = shadow_caster(wave, node);
    wp_fixed_point way =
        corner ? wp_way(wp_polyanya_multi_fixed_point(wave, wp_polyanya_multi_parent(wave, node)),
                        corner->at)
               : (wp_fixed_point){0, 0};
    int shadow = corner ? wp_shadow_of(corner, way) : 1;
    if (node < wave->first_source) {
        wp_record *record = wp_nodes_at(wave->frontier.nodes, node);
        if (shadow == 0 || wp_record_is_closed(wave->frontier.nodes, record)) {
            return false;
        }
        record->stamp++;
    }
    if (wave->frontier.observer) {
        wp_frontier_show(&wave->frontier, wp_node_item(node), &wave->frontier.observer->closed);
    }
    take_root(wave, node);
    if (corner) {
        wp_cast_shadow(mesh, mesh->is_patched, corner, node, way, shadow, shade, sight, wave);
    } else if (node >= wave->first_entry && node < wave->first_exit) {
        take_links(wave, node - wave->first_entry);
    } else {
        radiate(wave);
    }
    return true;
}

wp_status wp_polyanya_multi_step(wp_polyanya_multi *wave)
{
    while (status_of(wave) == WP_OK && !wave->is_spent) {
        wp_heap_key key = wp_open_take(wave->frontier.open);
        wave->is_spent = key >= wp_open_key(wave->bound, 0, 0);
        if (wave->is_spent || wave->budget.expansions == 0 || wave->budget.work <= 0) {
            wave->frontier.open->held = key;
            break;
        }
        uint32_t item = (uint32_t)key;
        wave->latest_key = key;
        wave->budget.work--;
        if (!(item & WP_ITEM_IS_NODE)) {
            /* More costs are known by now, so the interval may be pruned after all. */
            wp_interval cone = wp_frontier_close_interval(&wave->frontier, item);
            take_root(wave, cone.root);
            pass(wave, &cone);
        } else if (!expand_node(wave, item >> 1)) {
            continue;
        }
        int64_t crossed = wp_frontier_follow_held(&wave->frontier, wave->frontier.mesh->is_patched,
                                                  spread_held, open_held);
        wave->budget.work -= crossed;
        wave->budget.expansions--;
        wave->expanded++;
    }
    return status_of(wave);
}

static double estimate_end(const void *context, uint32_t end)
{
    const wp_polyanya_multi *wave = context;
    return estimate_walk(wave, wave->first_exit + end, wave->gates.ends[end].fixed_point) *
           wave->unit;
}

static void find_shortcuts(wp_polyanya_multi *wave)
{
    wp_shortcuts *shortcuts = &wave->shortcuts;
    *shortcuts = wp_shortcuts_find(wave->movement, wave->direction, wave->movement->prices.least,
                                   estimate_end, wave);
    shortcuts->least /= wave->unit;
    shortcuts->rate = 1;
    for (size_t i = 0; i < shortcuts->count; i++) {
        shortcuts->entries[i] = wp_box_grown(
            wp_lattice_box(&wave->frontier.mesh->lattice, shortcuts->entries[i]), wave->aim->slack);
    }
}

wp_status wp_polyanya_multi_begin(wp_polyanya_multi *wave, double max_cost)
{
    const wp_navmesh *mesh = wave->frontier.mesh;
    const wp_prices *prices = &wave->movement->prices;
    WP_TRY(
        wp_link_endpoints_create(&wave->gates, mesh, wave->movement->offmesh_links, wave->arena));
    wave->unit = mesh->lattice.step * prices->least;
    wave->ceiling = isinf(max_cost) ? max_cost : wp_cost_ceiling(max_cost) / wave->unit;
    wave->bound = INFINITY;
    wave->first_entry = (wp_node)wp_navmesh_reflex_vertex_span(mesh);
    wave->first_exit = wave->first_entry + wave->gates.count;
    wave->first_mark = wave->first_exit + wave->gates.count;
    wave->first_source =
        wave->first_mark +
        (prices->uniform ? 0 : (wp_node)wp_navmesh_half_edge_span(mesh) * MARKS_A_SIDE);
    wave->frontier.root = wave->first_source;
    wave->frontier.slots = &wave->slots;
    wave->frontier.locate_node = locate_node;
    wave->frontier.free_slot = WP_NONE;
    wave->frontier.open->heap.count = 0;
    wave->frontier.open->held = WP_NO_KEY;
    if (wave->aim && wave->gates.count > 0) {
        find_shortcuts(wave);
    }
    return wp_nodes_begin(wave->frontier.nodes, wave->first_source, false);
}

void wp_polyanya_multi_free_scratch(wp_polyanya_multi *wave)
{
    WP_ARRAY_FREE(&wave->slots);
}

void wp_polyanya_multi_destroy(wp_polyanya_multi *wave)
{
    wp_polyanya_multi_free_scratch(wave);
    WP_ARRAY_FREE(&wave->sources);
}

wp_status wp_polyanya_multi_add_source(wp_polyanya_multi *wave, wp_poly_point place)
{
    wp_node node = wave->first_source + (wp_node)wave->sources.count;
    WP_TRY_ALLOC(WP_PUSH(&wave->sources, place));
    wp_frontier_open(&wave->frontier, wp_node_item(node), 0, 0);
    return status_of(wave);
}

wp_status wp_polyanya_multi_add_sources_at(wp_polyanya_multi *wave, wp_poly_point given)
{
    wp_holders left;
    WP_TRY(wp_navmesh_all_holders(wave->frontier.mesh, given, wave->arena, &left));
    while (left.count > 0) {
        wp_poly_point place = {given.at, left.polygons[0]};
        wp_holders area;
        WP_TRY(wp_navmesh_holders(wave->frontier.mesh, place, wave->arena, &area));
        WP_TRY(wp_polyanya_multi_add_source(wave, place));
        size_t kept = 0;
        for (size_t i = 1; i < left.count; i++) {
            left.polygons[kept] = left.polygons[i];
            kept += !wp_holders_include(&area, left.polygons[i]);
        }
        left.count = kept;
    }
    return WP_OK;
}

wp_status wp_polyanya_multi_seed(wp_polyanya_multi *wave, wp_node node, wp_poly_point goal,
                                 double cost)
{
    WP_TRY_ALLOC(WP_PUSH(&wave->sources, goal));
    take_root(wave, wave->first_source + (wp_node)wave->sources.count - 1);
    reach(wave, node, wp_polyanya_multi_fixed_point(wave, node), cost);
    return status_of(wave);
}

wp_status wp_polyanya_multi_confine(wp_polyanya_multi *wave, const wp_keyed_list *polygons)
{
    const wp_keyed_list *lists[] = {polygons, &wave->gates.by_polygon};
    size_t count = lists[0]->count + lists[1]->count;
    if (count == 0) {
        wave->bound = 0;
        return WP_OK;
    }
    wp_dead_end_overrides *ranks =
        wp_arena_allocate(wave->arena, 1, sizeof *ranks + count * sizeof(uint32_t));
    WP_TRY_ALLOC(ranks);
    ranks->count = 0;
    for (size_t list = 0; list < WP_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            ranks->ranks[ranks->count++] =
                wp_polygon_at(wave->frontier.mesh, wp_set_member(lists[list], i))->rank;
        }
    }
    qsort(ranks->ranks, count, sizeof(uint32_t), wp_compare_indices);
    wave->ranks = ranks;
    return WP_OK;
}
