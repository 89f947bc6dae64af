#include "navmesh/search/polyanya_multi.h"

#include <stdlib.h>

#include "navmesh/dead_end_overrides.h"
#include "navmesh/query/floors.h"
#include "navmesh/search/refract.h"

/* A cone must be beaten by more than the ends of its rays may be wrong. */
#define CLEARLY_BEATEN (1 - 1e-9)

enum {
    IS_NODE = 1, /* the bit that tells a node from a cone's slot, in the open list */
    MARKS_A_SIDE = 4,
    LONGEST_RUN = 64
};

static void need(wp_polyanya_multi *wave, bool has_memory)
{
    wave->status = has_memory ? wave->status : WP_NO_MEMORY;
}

wp_fixed_point wp_polyanya_multi_fixed_point(const wp_polyanya_multi *wave, wp_node node)
{
    if (node < wave->first_entry) {
        return wp_reflex_vertex_at(wave->mesh, node)->at;
    }
    if (node >= wave->first_source) {
        return wave->sources.items[node - wave->first_source].at;
    }
    if (node < wave->first_mark) {
        return wave->gates.ends[wp_polyanya_multi_end(wave, node)].fixed_point;
    }
    uint32_t mark = node - wave->first_mark;
    double share = (mark % MARKS_A_SIDE + 0.5) / MARKS_A_SIDE;
    return wp_fixed_round(wp_half_edge_point(wave->mesh, mark / MARKS_A_SIDE, share));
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
                             ? wp_reflex_vertex_at(wave->mesh, node)->first_half_edge
                             : (node - wave->first_mark) / MARKS_A_SIDE;
    return wp_half_edge_at(wave->mesh, half_edge)->polygon;
}

static void take_root(wp_polyanya_multi *wave, wp_node root)
{
    wave->root = root;
    wave->root_place =
        (wp_poly_point){wp_polyanya_multi_fixed_point(wave, root), polygon_of(wave, root)};
    wave->root_cost = wp_polyanya_multi_cost(wave, root);
}

wp_poly_point wp_polyanya_multi_place(const wp_polyanya_multi *wave, wp_node node)
{
    return (wp_poly_point){wp_polyanya_multi_fixed_point(wave, node), polygon_of(wave, node)};
}

static wp_poly_point shown_place(const wp_polyanya_multi *wave, uint32_t item)
{
    const wp_interval *cone = item & IS_NODE ? NULL : &wave->cones.items[item >> 1];
    return cone ? wp_interval_middle(wave->mesh, cone,
                                     wp_polyanya_multi_fixed_point(wave, cone->root))
                : wp_polyanya_multi_place(wave, item >> 1);
}

static void open_item(wp_polyanya_multi *wave, uint32_t item, double priority, double estimate)
{
    need(wave, wp_heap_reserve(&wave->open->heap, 1) &&
                   (!wave->observer ||
                    wp_show_opened(wave->mesh, wave->observer, shown_place(wave, item))));
    if (wave->status == WP_OK) {
        wp_open_add(wave->open, wp_open_key(priority, estimate, item));
    }
}

/* For a way that costs so much, and at least `estimate` more to the goals. */
static bool is_hopeless(wp_polyanya_multi *wave, double cost, double estimate)
{
    /* Rounding may have put a goal a little nearer than the estimate has it. */
    double rest = wave->aim && !wave->fills_budget ? wp_max(estimate - wave->aim->slack, 0) : 0;
    bool is_over = cost + rest > wave->ceiling;
    wave->met_ceiling |= is_over;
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

static bool is_known(const wp_polyanya_multi *wave, wp_node node, double cost)
{
    const wp_record *known = wp_nodes_at(wave->nodes, node);
    return wp_record_is_closed(wave->nodes, known) ||
           (wp_record_is_seen(wave->nodes, known) && cost >= known->cost * WP_CLEARLY_LESS);
}

/* The root leads to the node, which is at that fixed point, for `cost` in all. */
static void reach(wp_polyanya_multi *wave, wp_node node, wp_fixed_point at, double cost)
{
    if (is_known(wave, node, cost)) {
        return;
    }
    double estimate = estimate_node(wave, node, at);
    if (is_hopeless(wave, cost, estimate)) {
        return;
    }
    wp_record *record = wp_nodes_write(wave->nodes, node);
    need(wave, record);
    if (!record) {
        return;
    }
    /* Even a way that casts no shadow is kept, since it rules out all dearer ones. */
    *record = (wp_record){.cost = cost, .parent = wave->root, .stamp = wave->nodes->stamp};
    if (node >= wave->first_entry || !wave->movement->prices.uniform ||
        wp_shadow_of(wp_reflex_vertex_at(wave->mesh, node), wp_way(wave->root_place.at, at)) != 0) {
        open_item(wave, node << 1 | IS_NODE, cost + estimate, estimate);
    }
}

static void walk_to(wp_polyanya_multi *wave, wp_node node, wp_fixed_point at, double rate)
{
    reach(wave, node, at, wave->root_cost + rate * wp_way_length(wp_way(wave->root_place.at, at)));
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
    const wp_record *known = wp_nodes_at(wave->nodes, half_edge->corner);
    return wp_record_is_seen(wave->nodes, known) &&
           known->cost +
                   wp_distance(wp_fixed_to_point(wp_way(wave->root_place.at, half_edge->at)), end) <
               (wave->root_cost + wp_distance((wp_point){0, 0}, end)) * CLEARLY_BEATEN;
}

/* The least distance from the root to the cone's part of its side; INFINITY if it is of no use. */
static double assess(const wp_polyanya_multi *wave, const wp_interval *cone, wp_point ends[2])
{
    const wp_half_edge *entry = wp_half_edge_at(wave->mesh, cone->entry);
    wp_interval_ends(wave->mesh, cone, wave->root_place.at, ends);
    return is_beaten(wave, entry, ends[0]) ||
                   is_beaten(wave, wp_half_edge_at(wave->mesh, entry->next), ends[1])
               ? INFINITY
               : wp_segment_distance(ends[0], ends[1], (wp_point){0, 0});
}

static double estimate_cone(const wp_polyanya_multi *wave, const wp_interval *cone, double near)
{
    if (!wave->aim) {
        return near;
    }
    wp_point ends[2];
    wp_interval_ends(wave->mesh, cone, wave->root_place.at, ends);
    wp_point root = wp_fixed_to_point(wave->root_place.at);
    wp_box box = wp_box_of(ends, 2);
    box = (wp_box){{box.low.x + root.x, box.low.y + root.y},
                   {box.high.x + root.x, box.high.y + root.y}};
    return wp_min(wp_goal_region_estimate(wave->aim, root, ends, near),
                  near + wp_shortcuts_bound(&wave->shortcuts, box));
}

static void open_cone(wp_polyanya_multi *wave, const wp_interval *cone, double near)
{
    double estimate = estimate_cone(wave, cone, near);
    if (is_hopeless(wave, wave->root_cost + near, estimate - near)) {
        return;
    }
    uint32_t slot = wave->free_slot;
    if (slot != WP_NONE) {
        wave->free_slot = wave->cones.items[slot].entry;
        wave->cones.items[slot] = *cone;
    } else {
        slot = (uint32_t)wave->cones.count;
        need(wave, WP_PUSH(&wave->cones, *cone));
    }
    if (wave->status == WP_OK) {
        open_item(wave, slot << 1, wave->root_cost + estimate, estimate);
    }
}

static void pass(wp_polyanya_multi *wave, const wp_interval *cone)
{
    wp_point ends[2];
    double near = assess(wave, cone, ends);
    if (isinf(near) || is_hopeless(wave, wave->root_cost + near, 0)) {
        return;
    }
    if (wave->fallen_count++ == 0) {
        wave->held = *cone;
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
                                                 wave->mesh->edits.dead_end_overrides))) {
        pass(wave, &(wp_interval){right, left, half_edge->twin, wave->root});
    }
}

static void view(wp_polyanya_multi *wave, uint32_t polygon, const wp_interval *cone, double near)
{
    wave->status = wave->status == WP_OK ? wave->visit(wave, polygon, cone, near) : wave->status;
    const wp_link_endpoints *gates = &wave->gates;
    WP_KEYED_EACH (place, &gates->by_polygon, polygon) {
        uint32_t end = gates->by_polygon.items[place].item;
        if (wp_interval_includes(cone, wp_way(wave->root_place.at, gates->ends[end].fixed_point))) {
            walk_to(wave, wave->first_entry + end, gates->ends[end].fixed_point,
                    wp_polyanya_multi_rate(wave, polygon));
        }
    }
}

static void spread(wp_polyanya_multi *wave, const wp_interval *cone, double near)
{
    const wp_navmesh *mesh = wave->mesh;
    view(wave, wp_half_edge_at(mesh, cone->entry)->polygon, cone, near);
    wp_interval_spread(mesh, mesh->space.has_stale_components, cone, wave->root_place.at, fall,
                       sight, wave);
}

static void shade(void *context, bool has_stale_components, const wp_interval *cone)
{
    (void)has_stale_components;
    spread(context, cone, 0);
}

/* Follows a lone cone for as long as it stays alone. */
static void follow_held(wp_polyanya_multi *wave)
{
    for (int crossed = 0; wave->fallen_count == 1 && crossed < LONGEST_RUN; crossed++) {
        wp_interval cone = wave->held;
        wave->fallen_count = 0;
        wave->budget.work--;
        spread(wave, &cone, wave->held_near);
    }
    if (wave->fallen_count > 0) {
        open_cone(wave, &wave->held, wave->held_near);
    }
    wave->fallen_count = 0;
}

static void cross_to_marks(wp_polyanya_multi *wave, uint32_t polygon)
{
    double rate = wp_polyanya_multi_rate(wave, polygon);
    WP_HALF_EDGES_EACH(i, wave->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(wave->mesh, i);
        if (half_edge->corner != WP_NONE) {
            walk_to(wave, half_edge->corner, half_edge->at, rate);
        }
        wp_node first =
            wave->first_mark + (half_edge->twin < i ? half_edge->twin : i) * MARKS_A_SIDE;
        for (wp_node mark = first; half_edge->twin != WP_NONE && mark < first + MARKS_A_SIDE;
             mark++) {
            if (!is_known(wave, mark, wave->root_cost)) {
                walk_to(wave, mark, wp_polyanya_multi_fixed_point(wave, mark), rate);
            }
        }
        wave->budget.work--;
    }
}

static void radiate(wp_polyanya_multi *wave)
{
    const wp_navmesh *mesh = wave->mesh;
    uint32_t pair[] = {wave->root_place.polygon, WP_NONE};
    wp_holders holders = {pair, 2};
    if (wave->root >= wave->first_mark && wave->root < wave->first_source) {
        pair[1] = wp_half_edge_beyond(
            mesh, wp_half_edge_at(mesh, (wave->root - wave->first_mark) / MARKS_A_SIDE));
    } else {
        need(wave, wp_navmesh_holders(mesh, wave->root_place, wave->arena, &holders) == WP_OK);
    }
    for (size_t i = 0; i < holders.count; i++) {
        view(wave, holders.polygons[i], &(wp_interval){.root = wave->root}, 0);
        if (wave->movement->prices.uniform) {
            wp_interval_radiate(mesh, (wp_poly_point){wave->root_place.at, holders.polygons[i]},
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
        double cost = wave->root_cost +
                      wp_offmesh_link_cost(offmesh_link, &wave->movement->prices) / wave->unit;
        if (isfinite(cost) && !is_known(wave, wave->first_entry + exit, cost)) {
            reach(wave, wave->first_exit + exit, wave->gates.ends[exit].fixed_point, cost);
        }
        wave->budget.work--;
    }
}

/* False if the node has nothing to expand: an older key of it, or a way that casts no shadow. */
static bool expand_node(wp_polyanya_multi *wave, wp_node node)
{
    const wp_navmesh *mesh = wave->mesh;
    bool casts = node < wave->first_entry && wave->movement->prices.uniform;
    const wp_reflex_vertex *corner = casts ? wp_reflex_vertex_at(mesh, node) : NULL;
    wp_fixed_point way =
        corner ? wp_way(wp_polyanya_multi_fixed_point(wave, wp_polyanya_multi_parent(wave, node)),
                        corner->at)
               : (wp_fixed_point){0, 0};
    int shadow = corner ? wp_shadow_of(corner, way) : 1;
    if (node < wave->first_source) {
        wp_record *record = wp_nodes_at(wave->nodes, node);
        if (shadow == 0 || wp_record_is_closed(wave->nodes, record)) {
            return false;
        }
        record->stamp++;
    }
    take_root(wave, node);
    if (corner) {
        wp_cast_shadow(mesh, mesh->space.has_stale_components, corner, node, way, shadow, shade,
                       sight, wave);
    } else if (node >= wave->first_entry && node < wave->first_exit) {
        take_links(wave, node - wave->first_entry);
    } else {
        radiate(wave);
    }
    return true;
}

/* More is known of the corners by now, so it is assessed again. */
static void expand_cone(wp_polyanya_multi *wave, uint32_t slot)
{
    wp_interval cone = wave->cones.items[slot];
    wave->cones.items[slot].entry = wave->free_slot;
    wave->free_slot = slot;
    take_root(wave, cone.root);
    pass(wave, &cone);
}

wp_status wp_polyanya_multi_step(wp_polyanya_multi *wave)
{
    while (wave->status == WP_OK && !wave->is_spent) {
        wp_heap_key key = wp_open_take(wave->open);
        wave->is_spent = key >= wp_open_key(wave->bound, 0, 0);
        if (wave->is_spent || wave->budget.expansions == 0 || wave->budget.work <= 0) {
            wave->open->held = key;
            break;
        }
        uint32_t item = (uint32_t)key;
        wp_poly_point shown = wave->observer ? shown_place(wave, item) : (wp_poly_point){0};
        wave->frontier = key;
        wave->budget.work--;
        if (!(item & IS_NODE)) {
            expand_cone(wave, item >> 1);
        } else if (!expand_node(wave, item >> 1)) {
            continue;
        }
        follow_held(wave);
        wave->budget.expansions--;
        wave->expanded++;
        need(wave, !wave->observer || wp_show_closed(wave->mesh, wave->observer, shown));
    }
    return wave->status;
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
            wp_lattice_box(&wave->mesh->lattice, shortcuts->entries[i]), wave->aim->slack);
    }
}

wp_status wp_polyanya_multi_begin(wp_polyanya_multi *wave, double max_cost)
{
    const wp_navmesh *mesh = wave->mesh;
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
    wave->root = wave->first_source;
    wave->free_slot = WP_NONE;
    wave->open->heap.count = 0;
    wave->open->held = WP_NO_KEY;
    if (wave->aim && wave->gates.count > 0) {
        find_shortcuts(wave);
    }
    return wp_nodes_begin(wave->nodes, wave->first_source, false);
}

void wp_polyanya_multi_free_scratch(wp_polyanya_multi *wave)
{
    WP_ARRAY_FREE(&wave->cones);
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
    open_item(wave, node << 1 | IS_NODE, 0, 0);
    return wave->status;
}

wp_status wp_polyanya_multi_add_sources_at(wp_polyanya_multi *wave, wp_poly_point given)
{
    wp_holders left;
    WP_TRY(wp_navmesh_all_holders(wave->mesh, given, wave->arena, &left));
    while (left.count > 0) {
        wp_poly_point place = {given.at, left.polygons[0]};
        wp_holders area;
        WP_TRY(wp_navmesh_holders(wave->mesh, place, wave->arena, &area));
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
    return wave->status;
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
                wp_polygon_at(wave->mesh, wp_set_member(lists[list], i))->rank;
        }
    }
    qsort(ranks->ranks, count, sizeof(uint32_t), wp_compare_indices);
    wave->ranks = ranks;
    return WP_OK;
}
