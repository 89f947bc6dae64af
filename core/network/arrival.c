#include "network/arrival.h"

#include "navmesh/query/ray.h"
#include "network/goal_intersect.h"

enum {
    NEAR_TARGETS = 8
};

typedef WP_ARRAY(wp_target) target_list;

static wp_status add_polygon(target_list *targets, const wp_navmesh *mesh, uint32_t polygon,
                             wp_arena *arena)
{
    const wp_polygon *record = wp_polygon_at(mesh, polygon);
    wp_ring *ring = wp_arena_allocate(arena, 1, sizeof *ring);
    wp_point *points = wp_arena_allocate(arena, record->half_edge_count, sizeof *points);
    WP_TRY_ALLOC(ring && points);
    *ring = (wp_ring){points, record->half_edge_count};
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        *points++ = wp_lattice_point(&mesh->lattice, wp_half_edge_at(mesh, i)->at);
    }
    wp_shape shape = {WP_SHAPE_POLYGON, .rings = ring, .ring_count = 1, .terrain = record->terrain};
    return WP_PUSH(targets, (wp_target){shape}) ? WP_OK : WP_NO_MEMORY;
}

static wp_status list_targets(target_list *targets, const wp_goals *goals, const wp_navmesh *mesh,
                              wp_arena *arena)
{
    bool is_wanted[WP_MAX_TERRAINS] = {false};
    for (size_t i = 0; i < goals->count; i++) {
        WP_TRY_ALLOC(WP_PUSH(targets, goals->targets[i]));
        if (goals->targets[i].is_terrain) {
            is_wanted[goals->targets[i].shape.terrain] = true;
        }
    }
    for (uint32_t i = 0; i < wp_navmesh_polygon_span(mesh); i++) {
        const wp_polygon *polygon = wp_polygon_at(mesh, i);
        if (polygon->half_edge_count > 0 && is_wanted[polygon->terrain]) {
            WP_TRY(add_polygon(targets, mesh, i, arena));
        }
    }
    return WP_OK;
}

wp_status wp_arrival_goals(const wp_goals **result, const wp_goals *goals, const wp_navmesh *mesh)
{
    if (!goals->has_terrains) {
        *result = wp_ref_retain(goals);
        return WP_OK;
    }
    target_list targets = {0};
    wp_arena arena = {0};
    wp_status status = list_targets(&targets, goals, mesh, &arena);
    if (status == WP_OK) {
        wp_goals_plan plan = {targets.items, targets.count, goals->range, goals->flees};
        status = wp_goals_create(result, &plan, &mesh->space);
    }
    WP_ARRAY_FREE(&targets);
    wp_arena_free(&arena);
    return status;
}

static double exact_shortfall(const wp_goals *goals, wp_point point)
{
    size_t target = 0;
    return wp_goals_shortfall(goals, wp_goals_distance(goals, point, &target));
}

double wp_arrival_shortfall(const wp_query_graph *query, const wp_goals *goals, wp_point point)
{
    return wp_max(exact_shortfall(goals, point) - wp_arrival_slack(query), 0);
}

size_t wp_arrival_target(const wp_goals *goals, const wp_goals *asked, wp_point point)
{
    size_t target = 0;
    wp_goals_distance(goals, point, &target);
    for (size_t i = 0; target >= asked->count; i++) {
        const wp_target *wanted = &asked->targets[i];
        if (wanted->is_terrain && wanted->shape.terrain == goals->targets[target].shape.terrain) {
            target = i;
        }
    }
    return target;
}

typedef struct arrival_search {
    wp_point point; /* of `from` */
    const wp_query_graph *query;
    const wp_goals *goals;
    const wp_navmesh *ground;
    wp_poly_point from;
    double shortfall;
    wp_arrival best;
    int64_t *work;

    /* The nearest point of each of the nearest targets, in order of distance. */
    wp_point aims[NEAR_TARGETS];
    size_t aim_count;
} arrival_search;

/* Tries to end the segment at `scaled`, which is seldom a lattice point. It takes one of the nine
 * lattice points around it that is in clear line, preferring one that is a goal with no slack. */
static void stop_near(arrival_search *a, wp_point scaled)
{
    wp_fixed_point middle = wp_fixed_round(scaled);
    wp_arrival found = {INFINITY};
    for (int i = 4; i < 4 + 9; i++) {
        wp_ray ray = {.from = a->from,
                      .to = {middle.x + i % 3 - 1, middle.y + i / 3 % 3 - 1},
                      .prices = a->query->prices->of_terrain};
        bool is_goal =
            exact_shortfall(a->goals, wp_lattice_point(&a->ground->lattice, ray.to)) == 0;
        if ((is_goal || isinf(found.cost)) && wp_navmesh_cast(a->ground, &ray)) {
            found = (wp_arrival){wp_lattice_length(&a->ground->lattice, ray.cost),
                                 {ray.to, ray.polygon}};
            if (is_goal) {
                break;
            }
        }
    }
    *a->work += 16;
    a->best = found.cost < a->best.cost ? found : a->best;
}

/* `to` is in lattice units, and the line must be clear as far as that. */
static void try_line(arrival_search *a, wp_point to)
{
    const wp_lattice *lattice = &a->ground->lattice;
    wp_point from = wp_fixed_to_point(a->from.at);
    double length = wp_lattice_length(lattice, wp_distance(from, to));
    if (length < a->shortfall) {
        return;
    }
    /* Half of the slack is left for rounding to a fixed point. */
    double share = wp_goals_meet(a->goals, a->point, wp_lattice_point(lattice, wp_fixed_round(to)),
                                 wp_arrival_slack(a->query) / 2);
    *a->work += 2;
    if (share * length * a->query->prices->least < a->best.cost) {
        stop_near(a, wp_between(from, to, share));
    }
}

static void try_ray(arrival_search *a, wp_point aim)
{
    wp_ray ray = {.from = a->from,
                  .to = wp_fixed_round(wp_lattice_scale(&a->ground->lattice, aim))};
    wp_navmesh_cast(a->ground, &ray);
    *a->work += 4;
    try_line(a,
             wp_between(wp_fixed_to_point(ray.from.at), wp_fixed_to_point(ray.to), ray.fraction));
}

static double note_if_near(void *context, uint32_t index, double limit)
{
    arrival_search *a = context;
    const wp_target *target = &a->goals->targets[index];
    if (target->is_terrain || wp_query_graph_takes_target(a->goals, index)) {
        return limit;
    }
    wp_point aim = wp_shape_nearest(&target->shape, a->point);
    double distance = wp_distance(a->point, aim);
    if (!(distance * distance < limit)) {
        return limit;
    }
    size_t place = a->aim_count < NEAR_TARGETS ? a->aim_count++ : NEAR_TARGETS - 1;
    for (; place > 0 && wp_distance(a->point, a->aims[place - 1]) > distance; place--) {
        a->aims[place] = a->aims[place - 1];
    }
    a->aims[place] = aim;
    distance =
        a->aim_count < NEAR_TARGETS ? INFINITY : wp_distance(a->point, a->aims[NEAR_TARGETS - 1]);
    return distance * distance;
}

static void try_towards(arrival_search *a)
{
    wp_box_tree_search(&a->goals->tree, INFINITY, wp_measure_from_point, note_if_near, a);
    for (size_t i = 0; i < a->aim_count && (wp_distance(a->point, a->aims[i]) - a->goals->range) *
                                                   a->query->prices->least <
                                               a->best.cost;
         i++) {
        try_ray(a, a->aims[i]);
    }
}

static void try_away(arrival_search *a)
{
    size_t target = 0;
    bool is_inside = wp_goals_distance(a->goals, a->point, &target) == 0;
    const wp_shape *shape = &a->goals->targets[target].shape;
    wp_box box = is_inside ? wp_shape_box(shape) : WP_EMPTY_BOX;
    wp_point threat =
        is_inside ? wp_between(box.low, box.high, 0.5) : wp_shape_nearest(shape, a->point);
    double distance = wp_distance(threat, a->point);
    double across = wp_distance(a->ground->bounds.low, a->ground->bounds.high);
    try_ray(a, distance > 0 ? wp_between(a->point, threat, -across / distance)
                            : (wp_point){a->point.x + across, a->point.y});
}

static void try_polygon(arrival_search *a, uint32_t polygon)
{
    const wp_navmesh *mesh = a->query->network->mesh;
    double slack = wp_arrival_slack(a->query) / 4;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        wp_point from = wp_lattice_point(&mesh->lattice, wp_half_edge_at(mesh, i)->at);
        wp_point to =
            wp_lattice_point(&mesh->lattice, wp_half_edge_end(mesh, wp_half_edge_at(mesh, i)));
        if (wp_max(wp_distance(a->point, from), wp_distance(a->point, to)) < a->shortfall) {
            continue;
        }
        double share =
            exact_shortfall(a->goals, from) <= slack ? 0 : wp_goals_meet(a->goals, from, to, slack);
        *a->work += 2;
        if (isfinite(share)) {
            try_ray(a, wp_between(from, to, share));
        }
    }
}

wp_arrival wp_arrive(const wp_query_graph *query, const wp_goals *goals, wp_node node,
                     wp_poly_point from, wp_query_edges *lines)
{
    const wp_network *network = query->network;
    wp_point point = wp_lattice_point(&network->mesh->lattice, from.at);
    arrival_search a = {point,      query,
                        goals,      wp_network_ground(network),
                        from,       wp_arrival_shortfall(query, goals, point),
                        {INFINITY}, &lines->work};
    lines->work++;
    if (from.polygon == WP_NONE || isinf(a.shortfall)) {
        return a.best;
    }
    if (a.shortfall == 0) {
        return (wp_arrival){0, from};
    }
    if (goals->flees) {
        try_away(&a);
    } else {
        try_towards(&a);
    }
    if (a.best.cost <= (a.shortfall + 2 * wp_arrival_slack(query)) * query->prices->least) {
        return a.best; /* no other line can beat the straight one */
    }
    for (size_t i = 0; i < lines->edges.count; i++) {
        wp_node other = lines->edges.items[i].node;
        if (other < query->first_target) {
            try_line(&a, wp_fixed_to_point(wp_query_graph_poly_point(query, other).at));
        }
    }
    for (uint32_t polygon = node < query->first_end ? network->first_anchored[node] : WP_NONE;
         polygon != WP_NONE; polygon = network->next_anchored[polygon]) {
        try_polygon(&a, polygon);
    }
    return a.best;
}
