/* Multi-source Polyanya spreads from the goal candidates, and each polygon keeps its views. The
 * cost of a point is that of the cheapest view that includes it, unless the closest point of a
 * goal's border is cheaper and in clear line. */
#include "navmesh/search/distance_field.h"

#include "navmesh/poly_bvh.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"
#include "navmesh/search/final_segment.h"
#include "navmesh/search/goal_candidates.h"
#include "navmesh/search/string_pull.h"

/* The tolerance for being at a Steiner point. Both that point and a point that is read there are
 * rounded. */
#define STEINER_STEPS 16.0

enum {
    EXPANSIONS_A_CHECK = 64 /* between checks of whether the wanted costs are known */
};

typedef struct field {
    wp_flood flood;
    wp_goal_region region;
    wp_polyanya_multi multi;
    wp_nodes nodes;
    wp_arena arena;
    /* A polygon's record has the least cost to any part of it, and its latest view as `parent`. A
     * view's `entry` is the polygon's previous view. */
    wp_nodes polygons;
    WP_ARRAY(wp_interval) views;

    /* These are used only until the flood is done. */
    wp_open open;
    wp_goal_candidates candidates;
    size_t seeded_count; /* targets, if they are points; otherwise polygons */
    size_t known_count;  /* of the points that are wanted */
    size_t declared_bytes;
} field;

static wp_status keep_view(wp_polyanya_multi *multi, uint32_t polygon, const wp_interval *interval,
                           double near)
{
    field *f = multi->owner;
    wp_record *record = wp_nodes_write(&f->polygons, polygon);
    WP_TRY_ALLOC(record);
    if (!wp_record_is_seen(&f->polygons, record)) {
        *record = (wp_record){INFINITY, WP_NONE, f->polygons.stamp};
    }
    WP_TRY_ALLOC(WP_PUSH(
        &f->views, (wp_interval){interval->right, interval->left, record->parent, interval->root}));
    record->cost = wp_min(record->cost, multi->frontier.root_cost + near);
    record->parent = (wp_node)f->views.count - 1;
    return WP_OK;
}

static wp_closest_point_query query_from(const field *f, wp_poly_point point, double cost)
{
    const wp_prices *prices = &f->flood.options.movement.prices;
    return (wp_closest_point_query){point, WP_NONE, prices->uniform ? NULL : prices,
                                    wp_min(cost, f->multi.ceiling + 1)};
}

static wp_status seed_node(field *f, wp_node node, wp_poly_point point)
{
    if (wp_goal_region_is_met(&f->region, point)) {
        return wp_polyanya_multi_seed(&f->multi, node, point, 0);
    }
    wp_closest_point_query query = query_from(f, point, INFINITY);
    bool has_projection = wp_find_closest_point(&f->region, &query);
    f->multi.budget.work -= 1 + query.work;
    return has_projection ? wp_polyanya_multi_seed(&f->multi, node, query.projection, query.cost)
                          : WP_OK;
}

static wp_status seed_polygon(field *f, uint32_t polygon)
{
    wp_polyanya_multi *multi = &f->multi;
    wp_polygon_candidates found;
    f->candidates.poly_points.count = 0;
    WP_TRY(wp_goal_candidates_find(&f->candidates, polygon, &found));
    multi->budget.work -= f->candidates.work;
    f->candidates.work = 0;
    for (size_t i = 0; i < found.count; i++) {
        WP_TRY(wp_polyanya_multi_add_source(multi, f->candidates.poly_points.items[i]));
    }
    WP_HALF_EDGES_EACH(i, multi->frontier.mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(multi->frontier.mesh, i);
        /* A reflex vertex is seeded from its first polygon only. A fork is seeded from each of its
         * polygons, so that all its branches are covered. */
        if (half_edge->reflex != WP_NONE &&
            (half_edge->twin == WP_NONE ||
             wp_half_edge_starts_at_fork(multi->frontier.mesh, half_edge))) {
            WP_TRY(seed_node(f, half_edge->reflex, (wp_poly_point){half_edge->at, polygon}));
        }
    }
    WP_KEYED_EACH (slot, &multi->endpoints.by_polygon, polygon) {
        uint32_t end = multi->endpoints.by_polygon.items[slot].item;
        WP_TRY(seed_node(f, multi->first_entry + end,
                         (wp_poly_point){multi->endpoints.ends[end].fixed_point, polygon}));
    }
    return WP_OK;
}

static size_t left_to_seed(const field *f)
{
    const wp_goals *goals = f->region.goals;
    return (goals->are_points ? goals->count : wp_navmesh_polygon_span(f->multi.frontier.mesh)) -
           f->seeded_count;
}

static wp_status seed_next(field *f)
{
    uint32_t next = (uint32_t)f->seeded_count++;
    f->multi.budget.work--;
    if (!f->region.goals->are_points) {
        return wp_polygon_at(f->multi.frontier.mesh, next)->half_edge_count > 0
                   ? seed_polygon(f, next)
                   : WP_OK;
    }
    wp_location found = wp_locate(
        f->flood.space, wp_shape_position(&f->region.goals->targets[next].shape), WP_ANY_COMPONENT);
    return found.ground == WP_GROUND_WALKABLE
               ? wp_polyanya_multi_add_sources_at(&f->multi, wp_poly_point_of(&found))
               : WP_OK;
}

typedef struct point_query {
    wp_point point; /* in steps */
    const field *field;
    wp_poly_point located;
    int merit;
    double cost;
    wp_node root; /* WP_NONE if the path is straight to `goal` */
    wp_poly_point goal;
} point_query;

/* Ranks the areas that touch at the point, among those that have been reached. An area with a
 * reflex vertex there comes first, since `next` leads to such vertices. Then comes the area that
 * the point was located in. */
static int merit_of(const point_query *l, wp_poly_point point)
{
    const wp_navmesh *mesh = l->field->multi.frontier.mesh;
    uint32_t half_edge = wp_navmesh_half_edge_from(mesh, point);
    if (half_edge != WP_NONE && wp_half_edge_at(mesh, half_edge)->reflex != WP_NONE) {
        return 3;
    }
    return wp_navmesh_joins(mesh, l->located, point.polygon) ? 2 : 1;
}

static double look_in(void *context, uint32_t polygon, double limit)
{
    point_query *l = context;
    const field *f = l->field;
    const wp_polyanya_multi *multi = &f->multi;
    wp_poly_point point = {l->located.at, polygon};
    if (!wp_polygon_holds(multi->frontier.mesh, polygon, point.at) ||
        !wp_navmesh_shares_point(multi->frontier.mesh, l->located, polygon)) {
        return limit;
    }
    point_query trial = {l->point, f, l->located, merit_of(l, point), INFINITY, WP_NONE};
    const wp_record *record = wp_nodes_at(&f->polygons, polygon);
    double rate = wp_polyanya_multi_rate(multi, polygon);
    for (uint32_t i = wp_record_is_seen(&f->polygons, record) ? record->parent : WP_NONE;
         i != WP_NONE; i = f->views.items[i].entry) {
        const wp_interval *view = &f->views.items[i];
        wp_fixed_point vector =
            wp_vector(wp_polyanya_multi_fixed_point(multi, view->root), point.at);
        double cost = wp_polyanya_multi_cost(multi, view->root) + rate * wp_vector_length(vector);
        if (cost < trial.cost && wp_interval_includes(view, vector)) {
            trial.cost = cost;
            trial.root = view->root;
        }
    }
    wp_closest_point_query query = query_from(f, point, trial.cost);
    if (!f->region.goals->are_points && wp_find_closest_point(&f->region, &query)) {
        trial.cost = query.cost;
        trial.root = WP_NONE;
        trial.goal = query.projection;
    }
    if (isfinite(trial.cost) && trial.cost <= multi->ceiling &&
        (trial.merit > l->merit || (trial.merit == l->merit && trial.cost < l->cost))) {
        *l = trial;
    }
    return limit;
}

static point_query look(const field *f, const wp_location *location)
{
    wp_poly_point point = wp_poly_point_of(location);
    point_query l = {wp_fixed_to_point(point.at), f, point, 0, INFINITY, WP_NONE, point};
    if (!f->region.goals->are_points && wp_goal_region_is_met(&f->region, point)) {
        l.cost = 0;
    } else {
        wp_navmesh_search(f->multi.frontier.mesh, 0, wp_measure_from_point, look_in, &l);
    }
    return l;
}

/* The floor is compared too, since the top of a ladder has the same lattice point as its foot. */
static bool is_at(const point_query *l, wp_poly_point point, double slack)
{
    const wp_navmesh *mesh = l->field->multi.frontier.mesh;
    return wp_distance(wp_fixed_to_point(point.at), l->point) <= slack &&
           wp_navmesh_shares_point(mesh, l->located, point.polygon);
}

/* The first node of the path that is not at the point itself. */
static wp_node first_ahead(const point_query *l)
{
    const wp_polyanya_multi *multi = &l->field->multi;
    double here = multi->movement->prices.uniform ? 0 : STEINER_STEPS;
    wp_node node = l->root;
    while (node < multi->first_source &&
           is_at(l, wp_polyanya_multi_poly_point(multi, node), here)) {
        node = wp_polyanya_multi_parent(multi, node);
    }
    return node;
}

/* Each polygon around a winding vertex may give it a different height. This picks the polygon that
 * the path arrives in. */
static wp_poly_point arrival_at(const point_query *l, wp_node node)
{
    const wp_navmesh *mesh = l->field->multi.frontier.mesh;
    wp_poly_point point = wp_polyanya_multi_poly_point(&l->field->multi, node);
    wp_ray ray = {.from = l->located};
    if (wp_navmesh_fork_at(mesh, point) != WP_NONE && wp_navmesh_cast_to(mesh, &ray, point)) {
        point.polygon = ray.polygon;
    }
    return point;
}

static wp_position find_next(const field *f, const point_query *l, wp_position position)
{
    const wp_polyanya_multi *multi = &f->multi;
    wp_node node = first_ahead(l);
    if (node < multi->first_source) {
        uint32_t end = wp_polyanya_multi_end(multi, node);
        return end != WP_NO_END ? wp_position_of(&multi->endpoints.ends[end])
                                : wp_navmesh_position(multi->frontier.mesh, arrival_at(l, node));
    }
    wp_poly_point goal =
        node == WP_NONE ? l->goal : multi->sources.items[node - multi->first_source];
    if (is_at(l, goal, 0)) {
        return position;
    }
    size_t target = 0;
    wp_location found = wp_goal_region_location(&f->region, goal, &target);
    return wp_position_of(&found);
}

static double in_map_units(const field *f, double cost)
{
    return wp_lattice_length(&f->multi.frontier.mesh->lattice, cost) *
           f->multi.movement->prices.least;
}

static wp_status read(const wp_flood *flood, wp_position position, wp_reading *reading)
{
    const field *f = (const field *)flood;
    wp_location location = wp_locate(flood->space, position, WP_ANY_COMPONENT);
    *reading = (wp_reading){location.ground, INFINITY, position};
    if (location.ground == WP_GROUND_WALKABLE) {
        point_query l = look(f, &location);
        if (!flood->is_exact && l.root != WP_NONE) {
            /* A node at the point itself is skipped. Otherwise `next` would be that node's parent
             * in the untightened path. */
            wp_polyanya_multi_path taut = wp_polyanya_multi_tighten(
                &f->multi, l.located, (wp_polyanya_multi_path){l.cost, first_ahead(&l)});
            l.cost = taut.cost;
            l.root = taut.root;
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
        f->multi.budget.work--;
        if (location.ground == WP_GROUND_WALKABLE &&
            !wp_polyanya_multi_has_passed(&f->multi, look(f, &location).cost)) {
            return false;
        }
    }
    return options->wanted_count > 0;
}

static void free_scratch(field *f)
{
    WP_ARRAY_FREE(&f->open.heap);
    wp_goal_candidates_destroy(&f->candidates);
    wp_polyanya_multi_free_scratch(&f->multi);
}

static void declare_memory(field *f)
{
    size_t bytes = wp_goal_region_held_bytes(&f->region) + wp_nodes_held_bytes(&f->nodes) +
                   wp_nodes_held_bytes(&f->polygons) + f->arena.total_bytes +
                   WP_ARRAY_BYTES(&f->views) + WP_ARRAY_BYTES(&f->multi.sources);
    wp_ref_add_bytes(f, bytes - f->declared_bytes);
    f->declared_bytes = bytes;
}

static wp_status step(wp_flood *flood, wp_budget budget)
{
    field *f = (field *)flood;
    wp_polyanya_multi *multi = &f->multi;
    multi->frontier.observer = flood->observer;
    multi->budget.work = budget.work;
    while (!flood->is_done && multi->budget.work > 0 && budget.expansions > 0) {
        if (left_to_seed(f) > 0) {
            WP_TRY(seed_next(f));
            continue;
        }
        multi->budget.expansions =
            budget.expansions < EXPANSIONS_A_CHECK ? budget.expansions : EXPANSIONS_A_CHECK;
        WP_TRY(wp_polyanya_multi_step(multi));
        budget.expansions -= multi->expanded - flood->expanded;
        flood->expanded = multi->expanded;
        flood->is_done = multi->is_spent || knows_enough(f);
    }
    if (flood->is_done) {
        flood->is_exact &= !f->candidates.has_passed_target;
        free_scratch(f);
    }
    declare_memory(f);
    return WP_OK;
}

static wp_status list(const wp_flood *flood, wp_reaches *reaches)
{
    const field *f = (const field *)flood;
    const wp_navmesh *mesh = f->multi.frontier.mesh;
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
    const wp_polyanya_multi *multi = &((const field *)flood)->multi;
    const wp_link_endpoints *endpoints = &multi->endpoints;
    WP_HALF_EDGES_EACH(i, multi->frontier.mesh, index)
    {
        uint32_t beyond =
            wp_half_edge_beyond(multi->frontier.mesh, wp_half_edge_at(multi->frontier.mesh, i));
        WP_TRY_ALLOC(beyond == WP_NONE || WP_PUSH(indices, beyond));
    }
    WP_KEYED_EACH (slot, &endpoints->by_polygon, index) {
        WP_OFFMESH_LINKS_EACH(link, multi->movement->offmesh_links,
                              endpoints->by_polygon.items[slot].item, WP_FORWARD)
        {
            WP_TRY_ALLOC(isinf(wp_offmesh_link_cost(link, &multi->movement->prices)) ||
                         WP_PUSH(indices, endpoints->ends[link->to].index));
        }
    }
    return WP_OK;
}

static void destroy(wp_flood *flood)
{
    field *f = (field *)flood;
    free_scratch(f);
    wp_goal_region_destroy(&f->region);
    wp_polyanya_multi_destroy(&f->multi);
    wp_nodes_free(&f->nodes);
    wp_nodes_free(&f->polygons);
    wp_arena_free(&f->arena);
    WP_ARRAY_FREE(&f->views);
}

/* Keeps the flood out of dead ends that hold no wanted point. That is not done where prices differ,
 * since a path may then gain by passing through a dead end. */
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
            wp_lattice_scale(&f->multi.frontier.mesh->lattice, options->wanted[i].point);
        wp_box box = wp_box_grown((wp_box){point, point}, f->region.slack);
        status = wp_navmesh_find_within(f->multi.frontier.mesh, &box, SIZE_MAX, &polygons);
    }
    if (status == WP_OK) {
        status = wp_polyanya_multi_confine(&f->multi, &polygons);
    }
    WP_ARRAY_FREE(&polygons);
    return status;
}

static wp_status begin(field *f, const wp_navmesh *mesh)
{
    const wp_flood_options *options = &f->flood.options;
    f->flood.is_exact = options->movement.prices.uniform;
    f->candidates = (wp_goal_candidates){&f->region, .is_generous = !f->flood.is_exact};
    f->multi = (wp_polyanya_multi){.frontier = {mesh, &f->nodes, &f->open},
                                   .movement = &options->movement,
                                   .direction = options->direction,
                                   .visit = keep_view,
                                   .owner = f,

                                   .arena = &f->arena};
    WP_TRY(wp_goal_region_create(&f->region, mesh, options->sources));
    WP_TRY(wp_nodes_begin(&f->polygons, wp_navmesh_polygon_span(mesh), false));
    WP_TRY(wp_polyanya_multi_begin(&f->multi, options->max_cost));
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
