/* Polyanya, on exact cones.
 *
 * A shortest path is straight except where it wraps around a corner. So the search is A* over
 * cones of sight (see interval.h), each standing for all the paths that go straight from its root
 * through one side; its estimate is the shortest of those that could reach the goal. (Cui, Harabor
 * and Grastien, "Compromise-free Pathfinding on a Navigation Mesh", 2017.)
 *
 * Here a corner that a cone sees is a node of its own. It is expanded once, by its cheapest way,
 * into the cones of the shadow that it casts, and most corners seen are never expanded at all. A
 * cone with a single way on takes it without being queued. Costs are in steps of the lattice. */
#include "navmesh/dead_end_overrides.h"
#include "navmesh/dead_ends.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/ray.h"
#include "navmesh/search/goal_search_state.h"
#include "navmesh/search/interval.h"
#include "navmesh/search/polyanya_goals.h"
#include "navmesh/search/waypoints.h"

enum {
    CONE_WORDS = sizeof(wp_interval) / sizeof(uint64_t)
};

/* An item of the open list is a cone's slot or a node, with this bit to tell which. The nodes are
 * the corners, then the start and the goal. */
enum {
    IS_NODE = 1
};

typedef struct polyanya {
    const wp_navmesh *mesh;
    wp_search *search;
    wp_node start;
    wp_node goal;
    wp_holders goal_polygons;
    uint32_t goal_rank;
    double ceiling;
    bool met_ceiling;
    bool lacks_memory;
    uint32_t free_slot; /* a free slot's `entry` is the next */

    /* The root of what is being spread. */
    wp_node root;
    wp_fixed_point root_at;
    double root_cost;
    /* The first cone to come of it is held back, in case it is the only one. */
    size_t fallen_count;
    wp_interval held;

    wp_node latest;
    /* For a partial path: the reached place nearest to the goal, and the node it is seen from. */
    wp_node nearest_root;
    wp_poly_point nearest;
    double nearest_distance;
} polyanya;

WP_INLINE wp_fixed_point fixed_point_of(const polyanya *p, wp_node node)
{
    return node < p->start    ? wp_reflex_vertex_at(p->mesh, node)->at
           : node == p->start ? p->search->start.fixed_point
                              : p->search->goal.fixed_point;
}

WP_INLINE wp_interval *slot_at(const polyanya *p, size_t slot)
{
    return (wp_interval *)(void *)(p->search->words.items + slot * CONE_WORDS);
}

WP_INLINE double estimate_through(const polyanya *p, const wp_interval *cone)
{
    wp_point ends[2];
    wp_interval_ends(p->mesh, cone, p->root_at, ends);
    return wp_way_through(ends, wp_fixed_to_point(wp_way(p->root_at, p->search->goal.fixed_point)));
}

static wp_poly_point place_of(const polyanya *p, wp_node node)
{
    if (node >= p->start) {
        return wp_poly_point_of(node == p->start ? &p->search->start : &p->search->goal);
    }
    return wp_reflex_vertex_poly_point(p->mesh, node);
}

WP_COLD wp_poly_point shown_place(const polyanya *p, uint32_t item)
{
    const wp_interval *cone = item & IS_NODE ? NULL : slot_at(p, item >> 1);
    return cone ? wp_interval_middle(p->mesh, cone, fixed_point_of(p, cone->root))
                : place_of(p, item >> 1);
}

WP_COLD bool show_opened(const polyanya *p, uint32_t item)
{
    return wp_show_opened(p->mesh, p->search->observer, shown_place(p, item));
}

WP_INLINE void open_item(polyanya *p, uint32_t item, double priority, double estimate)
{
    wp_search *search = p->search;
    if (!wp_heap_reserve(&search->open.heap, 1) || (search->observer && !show_opened(p, item))) {
        p->lacks_memory = true;
        return;
    }
    wp_open_add(&search->open, wp_open_key(priority, estimate, item));
}

/* A partial path wants all that is within the budget, whether or not the goal is. */
WP_INLINE bool is_over_ceiling(polyanya *p, double cost, double estimate)
{
    bool is_over = cost + (p->search->options.partial ? 0 : estimate) > p->ceiling;
    p->met_ceiling |= is_over;
    return is_over;
}

WP_WIDE static void open_cone(polyanya *p, const wp_interval *cone)
{
    double estimate = estimate_through(p, cone);
    if (is_over_ceiling(p, p->root_cost, estimate)) {
        return;
    }
    uint32_t slot = p->free_slot;
    if (slot != WP_NONE) {
        p->free_slot = slot_at(p, slot)->entry;
    } else if (WP_RESERVE(&p->search->words, CONE_WORDS)) {
        slot = (uint32_t)(p->search->words.count / CONE_WORDS);
        p->search->words.count += CONE_WORDS;
    } else {
        p->lacks_memory = true;
        return;
    }
    *slot_at(p, slot) = *cone;
    open_item(p, slot << 1, p->root_cost + estimate, estimate);
}

/* The root sees the node. */
WP_WIDE static void reach(polyanya *p, wp_node node, wp_fixed_point at)
{
    wp_nodes *nodes = &p->search->nodes;
    double cost = p->root_cost + wp_way_length(wp_way(p->root_at, at));
    const wp_record *known = wp_nodes_at(nodes, node);
    /* The three tests are combined, since none can be predicted. */
    int is_known = (int)wp_record_is_closed(nodes, known) |
                   ((int)wp_record_is_seen(nodes, known) & (cost >= known->cost * WP_CLEARLY_LESS));
    if (is_known) {
        return;
    }
    double estimate = wp_way_length(wp_way(at, p->search->goal.fixed_point));
    if (is_over_ceiling(p, cost, estimate)) {
        return;
    }
    wp_record *record = wp_nodes_write(nodes, node);
    if (!record) {
        p->lacks_memory = true;
        return;
    }
    /* Even a way that casts no shadow is kept, since it rules out all dearer ones. */
    *record = (wp_record){.cost = cost, .parent = p->root, .stamp = nodes->stamp};
    if (node == p->goal ||
        wp_shadow_of(wp_reflex_vertex_at(p->mesh, node), wp_way(p->root_at, at)) != 0) {
        open_item(p, node << 1 | IS_NODE, cost + estimate, estimate);
    }
}

WP_INLINE void sight(void *context, const wp_half_edge *half_edge)
{
    if (half_edge->corner != WP_NONE) {
        reach(context, half_edge->corner, half_edge->at);
    }
}

WP_INLINE void pass(polyanya *p, const wp_half_edge *half_edge, wp_fixed_point right,
                    wp_fixed_point left)
{
    wp_interval cone = {right, left, half_edge->twin, p->root};
    if (p->fallen_count++ == 0) {
        p->held = cone;
    } else {
        open_cone(p, &cone);
    }
}

WP_INLINE void fall(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                    wp_fixed_point left)
{
    polyanya *p = context;
    if (wp_half_edge_leads_to(half_edge, p->goal_rank)) {
        pass(p, half_edge, right, left);
    }
}

WP_INLINE void fall_with_dead_end_overrides(void *context, const wp_half_edge *half_edge,
                                            wp_fixed_point right, wp_fixed_point left)
{
    polyanya *p = context;
    if (wp_half_edge_leads_to(half_edge, p->goal_rank) ||
        wp_half_edge_leads_to_dead_end_override(half_edge, p->mesh->edits.dead_end_overrides)) {
        pass(p, half_edge, right, left);
    }
}

WP_INLINE void spread(void *context, bool has_stale_components, const wp_interval *cone)
{
    polyanya *p = context;
    wp_fixed_point goal = p->search->goal.fixed_point;
    if (wp_holders_include(&p->goal_polygons,
                           wp_half_edge_in(p->mesh, has_stale_components, cone->entry)->polygon) &&
        wp_interval_includes(cone, wp_way(p->root_at, goal))) {
        reach(p, p->goal, goal);
    } else if (has_stale_components) {
        wp_interval_spread(p->mesh, true, cone, p->root_at, fall_with_dead_end_overrides, sight, p);
    } else {
        wp_interval_spread(p->mesh, false, cone, p->root_at, fall, sight, p);
    }
}

/* Follows a lone cone for as long as it stays alone. Returns the polygons crossed. */
WP_INLINE int64_t follow_held(polyanya *p, bool has_stale_components)
{
    enum {
        LONGEST_RUN = 64
    };
    int64_t crossed = 0;
    for (; p->fallen_count == 1 && crossed < LONGEST_RUN; crossed++) {
        wp_interval cone = p->held;
        p->fallen_count = 0;
        spread(p, has_stale_components, &cone);
    }
    if (p->fallen_count > 0) {
        open_cone(p, &p->held);
    }
    p->fallen_count = 0;
    return crossed;
}

WP_INLINE void take_root(polyanya *p, wp_node root)
{
    p->latest = p->root = root;
    p->root_at = fixed_point_of(p, root);
    p->root_cost = wp_nodes_at(&p->search->nodes, root)->cost;
}

WP_WIDE static void cast_shadow(polyanya *p, const wp_reflex_vertex *corner, wp_fixed_point way,
                                int shadow)
{
    if (p->mesh->space.has_stale_components) {
        wp_cast_shadow(p->mesh, true, corner, p->root, way, shadow, spread, sight, p);
    } else {
        wp_cast_shadow(p->mesh, false, corner, p->root, way, shadow, spread, sight, p);
    }
}

static void radiate(polyanya *p)
{
    wp_search *search = p->search;
    if (wp_holders_include(&p->goal_polygons, search->start.index)) {
        reach(p, p->goal, search->goal.fixed_point);
        return;
    }
    wp_holders holders;
    if (wp_navmesh_holders(p->mesh, wp_poly_point_of(&search->start), &search->arena, &holders) !=
        WP_OK) {
        p->lacks_memory = true;
        return;
    }
    for (size_t i = 0; i < holders.count; i++) {
        if (wp_holders_include(&p->goal_polygons, holders.polygons[i])) {
            reach(p, p->goal, search->goal.fixed_point);
        }
        wp_interval_radiate(p->mesh, (wp_poly_point){p->root_at, holders.polygons[i]},
                            fall_with_dead_end_overrides, sight, p);
    }
}

/* From each node that it expands, a partial search notes how near it gets by heading straight
 * for the goal with what is left of the budget. */
static void note_nearest(polyanya *p, uint32_t polygon)
{
    wp_point root = wp_fixed_to_point(p->root_at);
    wp_point goal = wp_fixed_to_point(p->search->goal.fixed_point);
    double left = p->ceiling / wp_cost_ceiling(1) - p->root_cost;
    double share = left < wp_distance(root, goal) ? wp_max(left, 0) / wp_distance(root, goal) : 1;
    wp_ray ray = {.from = {p->root_at, polygon},
                  .to = wp_fixed_round(wp_between(root, goal, share))};
    wp_navmesh_cast(p->mesh, &ray);
    wp_poly_point end = wp_ray_end(p->mesh, &ray);
    double rise =
        (wp_navmesh_height(p->mesh, end) - p->search->goal.height) / p->mesh->lattice.step;
    double across = wp_distance(wp_fixed_to_point(end.at), goal);
    double distance = rise == 0 ? across : hypot(across, rise);
    if (distance < p->nearest_distance) {
        p->nearest_distance = distance;
        p->nearest_root = p->root;
        p->nearest = end;
    }
}

/* A winding corner has a line to the goal on each of its floors. `corner` is NULL for the start. */
static void note_nearest_around(polyanya *p, const wp_reflex_vertex *corner)
{
    if (!corner || !wp_reflex_vertex_is_winding(corner)) {
        note_nearest(p, place_of(p, p->root).polygon);
        return;
    }
    uint32_t first = corner->first_half_edge;
    for (uint32_t half_edge = first; half_edge != WP_NONE;
         half_edge = wp_fan_next(p->mesh, half_edge, first)) {
        note_nearest(p, wp_half_edge_at(p->mesh, half_edge)->polygon);
    }
}

/* False if the node has nothing to expand: an older key of it, or a way that casts no shadow. */
WP_INLINE bool expand_node(polyanya *p, wp_node node)
{
    wp_search *search = p->search;
    wp_record *record = wp_nodes_at(&search->nodes, node);
    if (wp_record_is_closed(&search->nodes, record)) {
        return false;
    }
    const wp_reflex_vertex *corner = node < p->start ? wp_reflex_vertex_at(p->mesh, node) : NULL;
    wp_fixed_point way = wp_way(fixed_point_of(p, record->parent), fixed_point_of(p, node));
    int shadow = corner ? wp_shadow_of(corner, way) : 1;
    if (shadow == 0) {
        return false;
    }
    record->stamp++;
    take_root(p, node);
    if (node == p->goal) {
        search->outcome = WP_FOUND;
        return true;
    }
    if (search->options.partial) {
        note_nearest_around(p, corner);
    }
    if (corner) {
        cast_shadow(p, corner, way, shadow);
    } else {
        radiate(p);
    }
    return true;
}

WP_INLINE void expand_cone(polyanya *p, uint32_t slot)
{
    p->held = *slot_at(p, slot);
    p->fallen_count = 1;
    slot_at(p, slot)->entry = p->free_slot;
    p->free_slot = slot;
    take_root(p, p->held.root);
}

WP_INLINE wp_status step_in(wp_search *search, bool has_stale_components, wp_budget budget)
{
    polyanya *p = search->state;
    while (search->outcome == WP_SEARCHING && budget.expansions > 0 && budget.work-- > 0) {
        wp_heap_key key = wp_open_take(&search->open);
        if (key == WP_NO_KEY) {
            search->outcome = p->met_ceiling ? WP_OVER_MAX_COST : WP_UNREACHABLE;
            break;
        }
        uint32_t item = (uint32_t)key;
        wp_poly_point shown = search->observer ? shown_place(p, item) : (wp_poly_point){0};
        if (!(item & IS_NODE)) {
            expand_cone(p, item >> 1);
        } else if (!expand_node(p, item >> 1)) {
            continue;
        }
        budget.work -= follow_held(p, has_stale_components) / 2;
        budget.expansions--;
        search->expanded++;
        if (p->lacks_memory ||
            (search->observer && !wp_show_closed(p->mesh, search->observer, shown))) {
            return WP_NO_MEMORY;
        }
    }
    return WP_OK;
}

WP_WIDE static wp_status step(wp_search *search, wp_budget budget)
{
    return step_in(search, false, budget);
}

WP_WIDE static wp_status step_coarse(wp_search *search, wp_budget budget)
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
        has_memory = WP_PUSH(&search->turns, place_of(p, node));
        if (has_memory && node == p->start) {
            WP_REVERSE(&search->turns);
            return wp_navmesh_finish_path(p->mesh, search, &search->start, &search->goal, true);
        }
    }
    return WP_NO_MEMORY;
}

static wp_status start_between_points(const wp_navmesh *mesh, wp_search *search)
{
    static const wp_search_ops steppers[] = {{.step = step, .trace = trace},
                                             {.step = step_coarse, .trace = trace}};
    const wp_path_options *options = &search->options;
    wp_node start = (wp_node)wp_navmesh_reflex_vertex_span(mesh);
    polyanya *p = wp_arena_allocate(&search->arena, 1, sizeof *p);
    if (!p) {
        return WP_NO_MEMORY;
    }
    *p = (polyanya){
        .mesh = mesh,
        .search = search,
        .start = start,
        .goal = start + 1,
        .goal_rank = wp_polygon_at(mesh, search->goal.index)->rank,
        .ceiling = wp_cost_ceiling(options->max_cost) / options->movement.prices.least /
                   mesh->lattice.step,
        .free_slot = WP_NONE,
        .latest = start,
        .nearest_root = start,
        .nearest = wp_poly_point_of(&search->start),
        .nearest_distance = INFINITY,
    };
    WP_TRY(wp_navmesh_holders(mesh, wp_poly_point_of(&search->goal), &search->arena,
                              &p->goal_polygons));
    WP_TRY(wp_nodes_begin(&search->nodes, wp_navmesh_reflex_vertex_span(mesh) + 2, false));
    wp_record *record = wp_nodes_write(&search->nodes, start);
    if (!record) {
        return WP_NO_MEMORY;
    }
    *record = (wp_record){.cost = 0, .parent = start, .stamp = search->nodes.stamp};
    wp_open_begin(&search->open, start << 1 | IS_NODE);
    search->words.count = 0;
    search->optimal = true;
    search->search_ops = &steppers[mesh->space.has_stale_components];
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
    return wp_needs_goal_search(search) ? wp_seek_start(mesh, search)
                                        : start_between_points(mesh, search);
}

const wp_algorithm_def wp_polyanya = {.runs_on = WP_RUNS_ON_MESHES,
                                      .guidance = WP_TAKES_STRAIGHT_LINE,
                                      .check = check,
                                      .start_on_mesh = start_on_mesh};
