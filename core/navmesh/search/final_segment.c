#include "navmesh/search/final_segment.h"

#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"

/* Distances that differ by less are equal but for rounding. */
#define ROUNDING_STEPS 2.0

enum {
    HALVINGS = 40
};

typedef struct projection_search {
    wp_point from;
    const wp_goal_region *region;
    wp_closest_point_query *query;
    wp_box window;
    bool is_found;
} projection_search;

/* A projection onto a slanting wall may have been rounded into the wall, so a ray that stops just
 * short is accepted. */
static bool cast_to_projection(const wp_navmesh *mesh, wp_ray *ray)
{
    if (wp_navmesh_cast(mesh, ray)) {
        return true;
    }
    if ((1 - ray->fraction) * wp_vector_length(wp_vector(ray->from.at, ray->to)) >
        4 * ROUNDING_STEPS) {
        return false;
    }
    ray->to = wp_ray_end(mesh, ray).at;
    return wp_navmesh_cast(mesh, ray);
}

static void try_projection(projection_search *f, wp_point projection)
{
    const wp_goal_region *region = f->region;
    wp_closest_point_query *query = f->query;
    const wp_prices *prices = query->prices;
    if (!(wp_distance(f->from, projection) < query->cost) ||
        wp_box_distance_squared(&f->window, projection) > 0) {
        return;
    }
    query->work++;
    wp_ray ray = {.from = query->from,
                  .to = wp_fixed_round(projection),
                  .prices = prices ? prices->of_terrain : NULL};
    if ((region->goals->flees && wp_goal_region_gap(region, projection, NULL) > region->slack) ||
        !cast_to_projection(region->mesh, &ray)) {
        return;
    }
    double cost =
        prices ? ray.cost / prices->least : wp_vector_length(wp_vector(ray.from.at, ray.to));
    wp_poly_point point = {ray.to, ray.polygon};
    /* A projection on a pinch is skipped, since there is a goal candidate beside it. */
    if (cost < query->cost && !wp_navmesh_is_pinch(region->mesh, point) &&
        wp_goal_region_is_met(region, point)) {
        query->cost = cost;
        query->projection = point;
        f->is_found = true;
    }
}

static double measure_projection(void *context, const wp_box *box)
{
    const projection_search *f = context;
    return wp_boxes_distance(box, &f->window) > f->region->range
               ? INFINITY
               : wp_max(sqrt(wp_box_distance_squared(box, f->from)) - f->region->range, 0);
}

static double try_capsule(void *context, uint32_t index, double limit)
{
    projection_search *f = context;
    const wp_curve *spine = &f->region->capsules.items[index].spine;
    double reach = spine->radius + f->region->range;
    double share = wp_nearest_share(spine->a, spine->b, f->from);
    wp_point on_spine = wp_between(spine->a, spine->b, share);
    if (reach > 0 || (share > 0 && share < 1)) {
        try_projection(f, wp_towards(on_spine, f->from, reach));
    }
    /* A path that flees may cross the target's edge, so both sides are tried. */
    if (f->region->goals->flees && !wp_points_equal(spine->a, spine->b)) {
        try_projection(f, wp_beside(on_spine, spine->a, spine->b, reach));
        try_projection(f, wp_beside(on_spine, spine->a, spine->b, -reach));
    }
    return wp_min(limit, f->query->cost);
}

bool wp_find_closest_point(const wp_goal_region *region, wp_closest_point_query *query)
{
    const wp_navmesh *mesh = region->mesh;
    wp_box window = query->polygon == WP_NONE ? wp_lattice_box(&mesh->lattice, mesh->bounds)
                                              : wp_polygon_box(mesh, query->polygon);
    projection_search f = {wp_fixed_to_point(query->from.at), region, query,
                           wp_box_grown(window, region->slack)};
    wp_box_tree_search(&region->tree, wp_min(query->cost, 1e300), measure_projection, try_capsule,
                       &f);
    return f.is_found;
}

typedef struct end_search {
    const wp_goal_region *region;
    const wp_path_tip *tip;
    uint32_t polygon;
    wp_end_point *best;
    double reach;  /* how far the remaining budget goes */
    wp_curve wall; /* the part that is within the budget */
    bool is_improved;
} end_search;

static void try_end(end_search *a, wp_point point, double shortfall)
{
    const wp_navmesh *mesh = a->region->mesh;
    const wp_path_tip *tip = a->tip;
    double cost = tip->cost + tip->rate * wp_distance(wp_fixed_to_point(tip->poly_point.at), point);
    if (a->region->has_floors && shortfall <= a->best->shortfall + ROUNDING_STEPS) {
        shortfall = wp_goal_region_shortfall(a->region, point, a->polygon);
    }
    double gain = a->best->shortfall - shortfall;
    if (gain < -ROUNDING_STEPS || (gain <= ROUNDING_STEPS && cost >= a->best->cost)) {
        return;
    }
    wp_poly_point poly_point =
        wp_navmesh_off_pinch(mesh, wp_navmesh_settle(mesh, a->polygon, point));
    wp_ray ray = {.from = tip->poly_point};
    if (wp_navmesh_cast_to(mesh, &ray, poly_point)) {
        *a->best = (wp_end_point){poly_point, shortfall, cost};
        a->is_improved = true;
    }
}

static double measure_from_wall(void *context, const wp_box *box)
{
    const end_search *a = context;
    wp_box wall = wp_curve_box(&a->wall);
    return wp_boxes_distance(&wall, box);
}

static double farthest_capsule(const end_search *a)
{
    return a->best->shortfall + a->region->range + ROUNDING_STEPS;
}

/* Two segments are nearest at an end of one of them. Parallel segments are equally near all along,
 * and then the cheapest point is an end or straight across from the path. */
static double approach_capsule(void *context, uint32_t index, double limit)
{
    (void)limit;
    end_search *a = context;
    const wp_curve *spine = &a->region->capsules.items[index].spine;
    const wp_point points[] = {spine->a, spine->b, a->wall.a, a->wall.b,
                               wp_fixed_to_point(a->tip->poly_point.at)};
    for (size_t i = 0; i < WP_COUNT(points); i++) {
        wp_point end = wp_segment_nearest(a->wall.a, a->wall.b, points[i]);
        try_end(a, end,
                wp_segment_distance(spine->a, spine->b, end) - spine->radius - a->region->range);
    }
    return farthest_capsule(a);
}

/* The point of a wall that is furthest from one target is an end. With two targets, it may be where
 * the wall is equally far from both. */
static void flee_to_wall(end_search *a)
{
    wp_point ends[] = {a->wall.a, a->wall.b};
    double shortfalls[2];
    for (size_t i = 0; i < 2; i++) {
        shortfalls[i] = wp_goal_region_shortfall(a->region, ends[i], a->polygon);
        try_end(a, ends[i], shortfalls[i]);
    }
    double least = (shortfalls[0] + shortfalls[1] - wp_distance(ends[0], ends[1])) / 2;
    if (a->region->capsules.count == 1 || least >= a->best->shortfall) {
        return;
    }
    for (int round = 0; round < HALVINGS; round++) {
        wp_point middle = wp_between(ends[0], ends[1], 0.5);
        wp_point heading;
        wp_goal_region_gap(a->region, middle, &heading);
        double slope = (heading.x - middle.x) * (a->wall.b.x - a->wall.a.x) +
                       (heading.y - middle.y) * (a->wall.b.y - a->wall.a.y);
        ends[slope < 0] = middle;
    }
    try_end(a, ends[0], wp_goal_region_shortfall(a->region, ends[0], a->polygon));
}

static void head_for(end_search *a, wp_point heading)
{
    wp_point from = wp_fixed_to_point(a->tip->poly_point.at);
    wp_point end = wp_towards(from, heading, a->reach);
    if (wp_distance(from, heading) > a->reach &&
        wp_polygon_holds(a->region->mesh, a->polygon, wp_fixed_round(end))) {
        try_end(a, end, wp_goal_region_shortfall(a->region, end, a->polygon));
    }
}

static double measure_beyond_reach(void *context, const wp_box *box)
{
    const end_search *a = context;
    return wp_max(
        sqrt(wp_box_distance_squared(box, wp_fixed_to_point(a->tip->poly_point.at))) - a->reach, 0);
}

static double head_for_capsule(void *context, uint32_t index, double limit)
{
    (void)limit;
    end_search *a = context;
    const wp_curve *spine = &a->region->capsules.items[index].spine;
    wp_point from = wp_fixed_to_point(a->tip->poly_point.at);
    wp_point on_spine = wp_segment_nearest(spine->a, spine->b, from);
    if (wp_distance(from, on_spine) - spine->radius - a->region->range > a->reach) {
        head_for(a, on_spine);
    }
    return farthest_capsule(a);
}

/* Tries going straight for as far as the budget allows. Every target is tried, since the line to
 * the nearest may be blocked. */
static void go_straight(end_search *a)
{
    wp_point heading;
    if (!a->region->goals->flees) {
        wp_box_tree_search(&a->region->tree, farthest_capsule(a), measure_beyond_reach,
                           head_for_capsule, a);
    } else if (wp_goal_region_gap(a->region, wp_fixed_to_point(a->tip->poly_point.at), &heading) >
               0) {
        head_for(a, heading);
    }
}

/* On another floor, the nearest point may be right under the goals or right over them. */
static void go_under(end_search *a)
{
    wp_point heading;
    wp_goal_region_gap(a->region, wp_polygon_centre(a->region->mesh, a->polygon), &heading);
    if (wp_distance(wp_fixed_to_point(a->tip->poly_point.at), heading) <= a->reach &&
        wp_polygon_holds(a->region->mesh, a->polygon, wp_fixed_round(heading))) {
        try_end(a, heading, 0);
    }
}

bool wp_improve_end_point(const wp_goal_region *region, const wp_path_tip *tip, uint32_t polygon,
                          wp_end_point *best)
{
    const wp_navmesh *mesh = region->mesh;

    wp_point from = wp_fixed_to_point(tip->poly_point.at);
    double reach = wp_max(tip->max_cost - tip->cost, 0) / tip->rate;
    end_search a = {region, tip, polygon, best, reach};
    if (isfinite(reach)) {
        go_straight(&a);
    }
    if (region->has_floors) {
        go_under(&a);
    }
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        a.wall = (wp_curve){wp_fixed_to_point(half_edge->at),
                            wp_fixed_to_point(wp_half_edge_end(mesh, half_edge))};
        if (half_edge->twin != WP_NONE ||
            (isfinite(reach) && !wp_segment_clip(&a.wall, from, reach))) {
            continue;
        }
        if (region->goals->flees) {
            flee_to_wall(&a);
        } else {
            wp_box_tree_search(&region->tree, farthest_capsule(&a), measure_from_wall,
                               approach_capsule, &a);
        }
    }
    return a.is_improved;
}
