/* A wave spreads from the sites of the goals, and each polygon keeps its views. A point's cost is
 * then that of the cheapest view that includes it, unless it has a cheaper foot in clear line. */
#include "navmesh/search/distance_field.h"

#include "navmesh/poly_bvh.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"
#include "navmesh/search/final_segment.h"
#include "navmesh/search/goal_candidates.h"
#include "navmesh/search/string_pull.h"

/* A mark is rounded, and so is a point that is read there. */
#define MARK_STEPS 16.0

enum {
    EXPANSIONS_A_CHECK = 64 /* of whether the costs that are wanted are known */
};

typedef struct field {
    wp_flood flood;
    wp_goal_region aim;
    wp_polyanya_multi wave;
    wp_nodes nodes;
    wp_arena arena;
    /* A polygon's record has the least cost to any part of it and, for `parent`, its latest view.
     * A view's `entry` is the one before. */
    wp_nodes polygons;
    WP_ARRAY(wp_interval) views;

    /* While it spreads. */
    wp_open open;
    wp_goal_candidates sites;
    size_t sown_count;  /* of the targets, if they are points; or else of the polygons */
    size_t known_count; /* of the points that are wanted */
    size_t declared_bytes;
} field;

static wp_status keep_view(wp_polyanya_multi *wave, uint32_t polygon, const wp_interval *cone,
                           double near)
{
    field *f = wave->owner;
    wp_record *record = wp_nodes_write(&f->polygons, polygon);
    WP_TRY_ALLOC(record);
    if (!wp_record_is_seen(&f->polygons, record)) {
        *record = (wp_record){INFINITY, WP_NONE, f->polygons.stamp};
    }
    WP_TRY_ALLOC(
        WP_PUSH(&f->views, (wp_interval){cone->right, cone->left, record->parent, cone->root}));
    record->cost = wp_min(record->cost, wave->frontier.root_cost + near);
    record->parent = (wp_node)f->views.count - 1;
    return WP_OK;
}

static wp_foot_hunt hunt_from(const field *f, wp_poly_point place, double cost)
{
    const wp_prices *prices = &f->flood.options.movement.prices;
    return (wp_foot_hunt){place, WP_NONE, prices->uniform ? NULL : prices,
                          wp_min(cost, f->wave.ceiling + 1)};
}

static wp_status sow_node(field *f, wp_node node, wp_poly_point place)
{
    if (wp_goal_region_is_met(&f->aim, place)) {
        return wp_polyanya_multi_seed(&f->wave, node, place, 0);
    }
    wp_foot_hunt hunt = hunt_from(f, place, INFINITY);
    bool has_foot = wp_find_foot(&f->aim, &hunt);
    f->wave.budget.work -= 1 + hunt.work;
    return has_foot ? wp_polyanya_multi_seed(&f->wave, node, hunt.foot, hunt.cost) : WP_OK;
}

static wp_status sow_polygon(field *f, uint32_t polygon)
{
    wp_polyanya_multi *wave = &f->wave;
    wp_polygon_sites own;
    f->sites.places.count = 0;
    WP_TRY(wp_goal_candidates_find(&f->sites, polygon, &own));
    wave->budget.work -= f->sites.work;
    f->sites.work = 0;
    for (size_t i = 0; i < own.count; i++) {
        WP_TRY(wp_polyanya_multi_add_source(wave, f->sites.places.items[i]));
    }
    WP_HALF_EDGES_EACH(i, wave->frontier.mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(wave->frontier.mesh, i);
        /* A corner is sown from its first polygon, but a fork from each, for all its branches. */
        if (half_edge->corner != WP_NONE &&
            (half_edge->twin == WP_NONE ||
             wp_half_edge_starts_at_fork(wave->frontier.mesh, half_edge))) {
            WP_TRY(sow_node(f, half_edge->corner, (wp_poly_point){half_edge->at, polygon}));
        }
    }
    WP_KEYED_EACH (place, &wave->gates.by_polygon, polygon) {
        uint32_t end = wave->gates.by_polygon.items[place].item;
        WP_TRY(sow_node(f, wave->first_entry + end,
                        (wp_poly_point){wave->gates.ends[end].fixed_point, polygon}));
    }
    return WP_OK;
}

static size_t left_to_sow(const field *f)
{
    const wp_goals *goals = f->aim.goals;
    return (goals->are_points ? goals->count : wp_navmesh_polygon_span(f->wave.frontier.mesh)) -
           f->sown_count;
}

static wp_status sow_next(field *f)
{
    uint32_t next = (uint32_t)f->sown_count++;
    f->wave.budget.work--;
    if (!f->aim.goals->are_points) {
        return wp_polygon_at(f->wave.frontier.mesh, next)->half_edge_count > 0
                   ? sow_polygon(f, next)
                   : WP_OK;
    }
    wp_location found = wp_locate(
        f->flood.space, wp_shape_position(&f->aim.goals->targets[next].shape), WP_ANY_COMPONENT);
    return found.ground == WP_GROUND_WALKABLE
               ? wp_polyanya_multi_add_sources_at(&f->wave, wp_poly_point_of(&found))
               : WP_OK;
}

typedef struct looking {
    wp_point point; /* in steps */
    const field *field;
    wp_poly_point located;
    int merit;
    double cost;
    wp_node root; /* WP_NONE if the way is straight to `goal` */
    wp_poly_point goal;
} looking;

/* Of areas that touch at the point, it takes one that has been reached. A corner's comes first,
 * since that is where `next` leads, and then the one that the point is located in. */
static int merit_of(const looking *l, wp_poly_point place)
{
    const wp_navmesh *mesh = l->field->wave.frontier.mesh;
    uint32_t half_edge = wp_navmesh_half_edge_from(mesh, place);
    return half_edge != WP_NONE && wp_half_edge_at(mesh, half_edge)->corner != WP_NONE
               ? 3
               : 1 + wp_navmesh_joins(mesh, l->located, place.polygon);
}

static double look_in(void *context, uint32_t polygon, double limit)
{
    looking *l = context;
    const field *f = l->field;
    const wp_polyanya_multi *wave = &f->wave;
    wp_poly_point place = {l->located.at, polygon};
    if (!wp_polygon_holds(wave->frontier.mesh, polygon, place.at) ||
        !wp_navmesh_shares_point(wave->frontier.mesh, l->located, polygon)) {
        return limit;
    }
    looking own = {l->point, f, l->located, merit_of(l, place), INFINITY, WP_NONE};
    const wp_record *record = wp_nodes_at(&f->polygons, polygon);
    double rate = wp_polyanya_multi_rate(wave, polygon);
    for (uint32_t i = wp_record_is_seen(&f->polygons, record) ? record->parent : WP_NONE;
         i != WP_NONE; i = f->views.items[i].entry) {
        const wp_interval *view = &f->views.items[i];
        wp_fixed_point way = wp_way(wp_polyanya_multi_fixed_point(wave, view->root), place.at);
        double cost = wp_polyanya_multi_cost(wave, view->root) + rate * wp_way_length(way);
        if (cost < own.cost && wp_interval_includes(view, way)) {
            own.cost = cost;
            own.root = view->root;
        }
    }
    wp_foot_hunt hunt = hunt_from(f, place, own.cost);
    if (!f->aim.goals->are_points && wp_find_foot(&f->aim, &hunt)) {
        own.cost = hunt.cost;
        own.root = WP_NONE;
        own.goal = hunt.foot;
    }
    if (isfinite(own.cost) && own.cost <= wave->ceiling &&
        (own.merit > l->merit || (own.merit == l->merit && own.cost < l->cost))) {
        *l = own;
    }
    return limit;
}

static looking look(const field *f, const wp_location *location)
{
    wp_poly_point place = wp_poly_point_of(location);
    looking l = {wp_fixed_to_point(place.at), f, place, 0, INFINITY, WP_NONE, place};
    if (!f->aim.goals->are_points && wp_goal_region_is_met(&f->aim, place)) {
        l.cost = 0;
    } else {
        wp_navmesh_search(f->wave.frontier.mesh, 0, wp_measure_from_point, look_in, &l);
    }
    return l;
}

/* The top of a ladder has the fixed point of its foot. */
static bool is_at(const looking *l, wp_poly_point place, double slack)
{
    const wp_navmesh *mesh = l->field->wave.frontier.mesh;
    return wp_distance(wp_fixed_to_point(place.at), l->point) <= slack &&
           wp_navmesh_shares_point(mesh, l->located, place.polygon);
}

/* The first node of its way that is somewhere else. */
static wp_node first_ahead(const looking *l)
{
    const wp_polyanya_multi *wave = &l->field->wave;
    double here = wave->movement->prices.uniform ? 0 : MARK_STEPS;
    wp_node node = l->root;
    while (node < wave->first_source && is_at(l, wp_polyanya_multi_place(wave, node), here)) {
        node = wp_polyanya_multi_parent(wave, node);
    }
    return node;
}

/* The polygons around a winding corner may each give it another height. The way there meets one. */
static wp_poly_point arrival_at(const looking *l, wp_node node)
{
    const wp_navmesh *mesh = l->field->wave.frontier.mesh;
    wp_poly_point place = wp_polyanya_multi_place(&l->field->wave, node);
    wp_ray ray = {.from = l->located};
    if (wp_navmesh_fork_at(mesh, place) != WP_NONE && wp_navmesh_cast_to(mesh, &ray, place)) {
        place.polygon = ray.polygon;
    }
    return place;
}

static wp_position find_next(const field *f, const looking *l, wp_position own)
{
    const wp_polyanya_multi *wave = &f->wave;
    wp_node node = first_ahead(l);
    if (node < wave->first_source) {
        uint32_t end = wp_polyanya_multi_end(wave, node);
        return end != WP_NO_END ? wp_position_of(&wave->gates.ends[end])
                                : wp_navmesh_position(wave->frontier.mesh, arrival_at(l, node));
    }
    wp_poly_point goal = node == WP_NONE ? l->goal : wave->sources.items[node - wave->first_source];
    if (is_at(l, goal, 0)) {
        return own;
    }
    size_t target = 0;
    wp_location found = wp_goal_region_location(&f->aim, goal, &target);
    return wp_position_of(&found);
}

static double in_map_units(const field *f, double cost)
{
    return wp_lattice_length(&f->wave.frontier.mesh->lattice, cost) *
           f->wave.movement->prices.least;
}

static wp_status read(const wp_flood *flood, wp_position position, wp_reading *reading)
{
    const field *f = (const field *)flood;
    wp_location location = wp_locate(flood->space, position, WP_ANY_COMPONENT);
    *reading = (wp_reading){location.ground, INFINITY, {position.point, position.height}};
    if (location.ground == WP_GROUND_WALKABLE) {
        looking l = look(f, &location);
        if (!flood->is_exact && l.root != WP_NONE) {
            /* A node that is here must not stay, or `next` would be its parent in the slack way. */
            wp_polyanya_multi_way way = wp_polyanya_multi_tighten(
                &f->wave, l.located, (wp_polyanya_multi_way){l.cost, first_ahead(&l)});
            l.cost = way.cost;
            l.root = way.root;
        }
        reading->cost = in_map_units(f, l.cost);
        if (isfinite(l.cost) && flood->options.direction == WP_BACKWARD) {
            reading->next = find_next(f, &l, wp_position_of(&location));
        }
    }
    return WP_OK;
}

static bool knows_enough(field *f)
{
    const wp_flood_options *options = &f->flood.options;
    for (; f->known_count < options->wanted_count; f->known_count++) {
        wp_location location =
            wp_locate(f->flood.space, options->wanted[f->known_count], WP_ANY_COMPONENT);
        f->wave.budget.work--;
        if (location.ground == WP_GROUND_WALKABLE &&
            !wp_polyanya_multi_has_passed(&f->wave, look(f, &location).cost)) {
            return false;
        }
    }
    return options->wanted_count > 0;
}

static void free_scratch(field *f)
{
    WP_ARRAY_FREE(&f->open.heap);
    wp_goal_candidates_destroy(&f->sites);
    wp_polyanya_multi_free_scratch(&f->wave);
}

static void declare_memory(field *f)
{
    size_t bytes = wp_goal_region_held_bytes(&f->aim) + wp_nodes_held_bytes(&f->nodes) +
                   wp_nodes_held_bytes(&f->polygons) + f->arena.total_bytes +
                   WP_ARRAY_BYTES(&f->views) + WP_ARRAY_BYTES(&f->wave.sources);
    wp_ref_add_bytes(f, bytes - f->declared_bytes);
    f->declared_bytes = bytes;
}

static wp_status step(wp_flood *flood, wp_budget budget)
{
    field *f = (field *)flood;
    wp_polyanya_multi *wave = &f->wave;
    wave->frontier.observer = flood->observer;
    wave->budget.work = budget.work;
    while (!flood->is_done && wave->budget.work > 0 && budget.expansions > 0) {
        if (left_to_sow(f) > 0) {
            WP_TRY(sow_next(f));
            continue;
        }
        wave->budget.expansions =
            budget.expansions < EXPANSIONS_A_CHECK ? budget.expansions : EXPANSIONS_A_CHECK;
        WP_TRY(wp_polyanya_multi_step(wave));
        budget.expansions -= wave->expanded - flood->expanded;
        flood->expanded = wave->expanded;
        flood->is_done = wave->is_spent || knows_enough(f);
    }
    if (flood->is_done) {
        flood->is_exact &= !f->sites.has_passed_target;
        free_scratch(f);
    }
    declare_memory(f);
    return WP_OK;
}

static wp_status list(const wp_flood *flood, wp_reaches *reaches)
{
    const field *f = (const field *)flood;
    const wp_navmesh *mesh = f->wave.frontier.mesh;
    for (size_t page = 0; page < f->polygons.pages.count; page++) {
        const wp_record *records = f->polygons.pages.items[page];
        for (size_t i = 0; records != wp_blank_page && i < WP_PAGE_NODES; i++) {
            uint32_t polygon = (uint32_t)(page * WP_PAGE_NODES + i);
            if (wp_record_is_seen(&f->polygons, &records[i])) {
                wp_poly_point centre =
                    wp_navmesh_settle(mesh, polygon, wp_polygon_centre(mesh, polygon));
                WP_TRY_ALLOC(WP_PUSH(
                    reaches,
                    (wp_reach){polygon, wp_lattice_point(&mesh->lattice, centre.at),
                               in_map_units(f, records[i].cost), wp_navmesh_height(mesh, centre)}));
            }
        }
    }
    return WP_OK;
}

static wp_status moves(const wp_flood *flood, uint32_t index, wp_indices *indices)
{
    const wp_polyanya_multi *wave = &((const field *)flood)->wave;
    const wp_link_endpoints *gates = &wave->gates;
    WP_HALF_EDGES_EACH(i, wave->frontier.mesh, index)
    {
        uint32_t beyond =
            wp_half_edge_beyond(wave->frontier.mesh, wp_half_edge_at(wave->frontier.mesh, i));
        WP_TRY_ALLOC(beyond == WP_NONE || WP_PUSH(indices, beyond));
    }
    WP_KEYED_EACH (place, &gates->by_polygon, index) {
        WP_OFFMESH_LINKS_EACH(offmesh_link, wave->movement->offmesh_links,
                              gates->by_polygon.items[place].item, WP_FORWARD)
        {
            WP_TRY_ALLOC(isinf(wp_offmesh_link_cost(offmesh_link, &wave->movement->prices)) ||
                         WP_PUSH(indices, gates->ends[offmesh_link->to].index));
        }
    }
    return WP_OK;
}

static void destroy(wp_flood *flood)
{
    field *f = (field *)flood;
    free_scratch(f);
    wp_goal_region_destroy(&f->aim);
    wp_polyanya_multi_destroy(&f->wave);
    wp_nodes_free(&f->nodes);
    wp_nodes_free(&f->polygons);
    wp_arena_free(&f->arena);
    WP_ARRAY_FREE(&f->views);
}

/* Over priced regions, a way may gain by passing through a dead end. */
static wp_status confine(field *f)
{
    enum {
        MOST_WANTED = 4096
    };
    const wp_flood_options *options = &f->flood.options;
    if (options->wanted_count == 0 || options->wanted_count > MOST_WANTED || !f->flood.is_exact) {
        return WP_OK;
    }
    wp_keyed_list polygons = {0};
    wp_status status = WP_OK;
    for (size_t i = 0; status == WP_OK && i < options->wanted_count; i++) {
        wp_point point =
            wp_lattice_scale(&f->wave.frontier.mesh->lattice, options->wanted[i].point);
        wp_box box = wp_box_grown((wp_box){point, point}, f->aim.slack);
        status = wp_navmesh_find_within(f->wave.frontier.mesh, &box, SIZE_MAX, &polygons);
    }
    if (status == WP_OK) {
        status = wp_polyanya_multi_confine(&f->wave, &polygons);
    }
    WP_ARRAY_FREE(&polygons);
    return status;
}

static wp_status begin(field *f, const wp_navmesh *mesh)
{
    const wp_flood_options *options = &f->flood.options;
    f->flood.is_exact = options->movement.prices.uniform;
    f->sites = (wp_goal_candidates){&f->aim, .is_generous = !f->flood.is_exact};
    f->wave = (wp_polyanya_multi){.frontier = {mesh, &f->nodes, &f->open},
                                  .movement = &options->movement,
                                  .direction = options->direction,
                                  .visit = keep_view,
                                  .owner = f,

                                  .arena = &f->arena};
    WP_TRY(wp_goal_region_create(&f->aim, mesh, options->sources));
    WP_TRY(wp_nodes_begin(&f->polygons, wp_navmesh_polygon_span(mesh), false));
    WP_TRY(wp_polyanya_multi_begin(&f->wave, options->max_cost));
    return confine(f);
}

wp_status wp_navmesh_flood(const wp_space *space, const wp_flood_options *options, wp_flood **flood)
{
    static const wp_flood_methods methods = {
        .step = step, .read = read, .list = list, .moves = moves, .destroy = destroy};
    WP_TRY(wp_goal_region_check(options->sources, &options->movement.prices));
    field *f = wp_flood_create(sizeof *f, &methods, space, options);
    WP_TRY_ALLOC(f);
    return wp_flood_deliver(flood, &f->flood, begin(f, (const wp_navmesh *)space));
}
