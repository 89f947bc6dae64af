#include "navmesh/search/final_segment.h"

#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"

/* Distances that differ by less are equal but for rounding. */
#define ROUNDING_STEPS 2.0

enum {
    HALVINGS = 40
};

typedef struct finding {
    wp_point from;
    const wp_goal_region *aim;
    wp_foot_hunt *hunt;
    wp_box window;
    bool is_found;
} finding;

/* One on a slanting wall may have been rounded into it. */
static bool cast_to_foot(const wp_navmesh *mesh, wp_ray *ray)
{
    if (wp_navmesh_cast(mesh, ray)) {
        return true;
    }
    if ((1 - ray->fraction) * wp_way_length(wp_way(ray->from.at, ray->to)) > 4 * ROUNDING_STEPS) {
        return false;
    }
    ray->to = wp_ray_end(mesh, ray).at;
    return wp_navmesh_cast(mesh, ray);
}

static void try_foot(finding *f, wp_point foot)
{
    const wp_goal_region *aim = f->aim;
    wp_foot_hunt *hunt = f->hunt;
    const wp_prices *prices = hunt->prices;
    if (!(wp_distance(f->from, foot) < hunt->cost) ||
        wp_box_distance_squared(&f->window, foot) > 0) {
        return;
    }
    hunt->work++;
    wp_ray ray = {.from = hunt->from,
                  .to = wp_fixed_round(foot),
                  .prices = prices ? prices->of_terrain : NULL};
    if ((aim->goals->flees && wp_goal_region_gap(aim, foot, NULL) > aim->slack) ||
        !cast_to_foot(aim->mesh, &ray)) {
        return;
    }
    double cost = prices ? ray.cost / prices->least : wp_way_length(wp_way(ray.from.at, ray.to));
    wp_poly_point place = {ray.to, ray.polygon};
    /* If it is on a pinch, there is a site beside it. */
    if (cost < hunt->cost && !wp_navmesh_is_pinch(aim->mesh, place) &&
        wp_goal_region_is_met(aim, place)) {
        hunt->cost = cost;
        hunt->foot = place;
        f->is_found = true;
    }
}

static double measure_foot(void *context, const wp_box *box)
{
    const finding *f = context;
    return wp_boxes_distance(box, &f->window) > f->aim->range
               ? INFINITY
               : wp_max(sqrt(wp_box_distance_squared(box, f->from)) - f->aim->range, 0);
}

static double try_capsule(void *context, uint32_t index, double limit)
{
    finding *f = context;
    const wp_curve *spine = &f->aim->capsules.items[index].spine;
    double reach = spine->radius + f->aim->range;
    double share = wp_nearest_share(spine->a, spine->b, f->from);
    wp_point on_spine = wp_between(spine->a, spine->b, share);
    if (reach > 0 || (share > 0 && share < 1)) {
        try_foot(f, wp_towards(on_spine, f->from, reach));
    }
    /* A way out may cross the edge. */
    if (f->aim->goals->flees && !wp_points_equal(spine->a, spine->b)) {
        try_foot(f, wp_beside(on_spine, spine->a, spine->b, reach));
        try_foot(f, wp_beside(on_spine, spine->a, spine->b, -reach));
    }
    return wp_min(limit, f->hunt->cost);
}

bool wp_find_foot(const wp_goal_region *aim, wp_foot_hunt *hunt)
{
    const wp_navmesh *mesh = aim->mesh;
    wp_box window = hunt->polygon == WP_NONE ? wp_lattice_box(&mesh->lattice, mesh->bounds)
                                             : wp_polygon_box(mesh, hunt->polygon);
    finding f = {wp_fixed_to_point(hunt->from.at), aim, hunt, wp_box_grown(window, aim->slack)};
    wp_box_tree_search(&aim->tree, wp_min(hunt->cost, 1e300), measure_foot, try_capsule, &f);
    return f.is_found;
}

typedef struct approaching {
    const wp_goal_region *aim;
    const wp_stance *stance;
    uint32_t polygon;
    wp_approach *best;
    double reach;  /* of the budget */
    wp_curve wall; /* the part that is within the budget */
    bool is_improved;
} approaching;

static void try_end(approaching *a, wp_point point, double shortfall)
{
    const wp_navmesh *mesh = a->aim->mesh;
    const wp_stance *stance = a->stance;
    double cost =
        stance->cost + stance->rate * wp_distance(wp_fixed_to_point(stance->place.at), point);
    if (a->aim->has_floors && shortfall <= a->best->shortfall + ROUNDING_STEPS) {
        shortfall = wp_goal_region_shortfall(a->aim, point, a->polygon);
    }
    double gain = a->best->shortfall - shortfall;
    if (gain < -ROUNDING_STEPS || (gain <= ROUNDING_STEPS && cost >= a->best->cost)) {
        return;
    }
    wp_poly_point place = wp_navmesh_off_pinch(mesh, wp_navmesh_settle(mesh, a->polygon, point));
    wp_ray ray = {.from = stance->place};
    if (wp_navmesh_cast_to(mesh, &ray, place)) {
        *a->best = (wp_approach){place, shortfall, cost};
        a->is_improved = true;
    }
}

static double measure_from_wall(void *context, const wp_box *box)
{
    const approaching *a = context;
    wp_box wall = wp_curve_box(&a->wall);
    return wp_boxes_distance(&wall, box);
}

static double farthest_capsule(const approaching *a)
{
    return a->best->shortfall + a->aim->range + ROUNDING_STEPS;
}

/* Two segments are nearest at an end of one. Parallel ones are so all along, and then the cheapest
 * point is one of those or straight across. */
static double approach_capsule(void *context, uint32_t index, double limit)
{
    (void)limit;
    approaching *a = context;
    const wp_curve *spine = &a->aim->capsules.items[index].spine;
    const wp_point points[] = {spine->a, spine->b, a->wall.a, a->wall.b,
                               wp_fixed_to_point(a->stance->place.at)};
    for (size_t i = 0; i < WP_COUNT(points); i++) {
        wp_point end = wp_segment_nearest(a->wall.a, a->wall.b, points[i]);
        try_end(a, end,
                wp_segment_distance(spine->a, spine->b, end) - spine->radius - a->aim->range);
    }
    return farthest_capsule(a);
}

/* A wall is furthest from one target at an end, and from two where it is as far from both. */
static void flee_to_wall(approaching *a)
{
    wp_point ends[] = {a->wall.a, a->wall.b};
    double shortfalls[2];
    for (size_t i = 0; i < 2; i++) {
        shortfalls[i] = wp_goal_region_shortfall(a->aim, ends[i], a->polygon);
        try_end(a, ends[i], shortfalls[i]);
    }
    double least = (shortfalls[0] + shortfalls[1] - wp_distance(ends[0], ends[1])) / 2;
    if (a->aim->capsules.count == 1 || least >= a->best->shortfall) {
        return;
    }
    for (int round = 0; round < HALVINGS; round++) {
        wp_point middle = wp_between(ends[0], ends[1], 0.5);
        wp_point heading;
        wp_goal_region_gap(a->aim, middle, &heading);
        double slope = (heading.x - middle.x) * (a->wall.b.x - a->wall.a.x) +
                       (heading.y - middle.y) * (a->wall.b.y - a->wall.a.y);
        ends[slope < 0] = middle;
    }
    try_end(a, ends[0], wp_goal_region_shortfall(a->aim, ends[0], a->polygon));
}

static void head_for(approaching *a, wp_point heading)
{
    wp_point from = wp_fixed_to_point(a->stance->place.at);
    wp_point end = wp_towards(from, heading, a->reach);
    if (wp_distance(from, heading) > a->reach &&
        wp_polygon_holds(a->aim->mesh, a->polygon, wp_fixed_round(end))) {
        try_end(a, end, wp_goal_region_shortfall(a->aim, end, a->polygon));
    }
}

static double measure_beyond_reach(void *context, const wp_box *box)
{
    const approaching *a = context;
    return wp_max(
        sqrt(wp_box_distance_squared(box, wp_fixed_to_point(a->stance->place.at))) - a->reach, 0);
}

static double head_for_capsule(void *context, uint32_t index, double limit)
{
    (void)limit;
    approaching *a = context;
    const wp_curve *spine = &a->aim->capsules.items[index].spine;
    wp_point from = wp_fixed_to_point(a->stance->place.at);
    wp_point on_spine = wp_segment_nearest(spine->a, spine->b, from);
    if (wp_distance(from, on_spine) - spine->radius - a->aim->range > a->reach) {
        head_for(a, on_spine);
    }
    return farthest_capsule(a);
}

/* As far as the budget goes. Every target counts, since the way to the nearest may be blocked. */
static void go_straight(approaching *a)
{
    wp_point heading;
    if (!a->aim->goals->flees) {
        wp_box_tree_search(&a->aim->tree, farthest_capsule(a), measure_beyond_reach,
                           head_for_capsule, a);
    } else if (wp_goal_region_gap(a->aim, wp_fixed_to_point(a->stance->place.at), &heading) > 0) {
        head_for(a, heading);
    }
}

/* On another floor, the nearest place may be right under the goals, or over them. */
static void go_under(approaching *a)
{
    wp_point heading;
    wp_goal_region_gap(a->aim, wp_polygon_centre(a->aim->mesh, a->polygon), &heading);
    if (wp_distance(wp_fixed_to_point(a->stance->place.at), heading) <= a->reach &&
        wp_polygon_holds(a->aim->mesh, a->polygon, wp_fixed_round(heading))) {
        try_end(a, heading, 0);
    }
}

bool wp_approach_within(const wp_goal_region *aim, const wp_stance *stance, uint32_t polygon,
                        wp_approach *best)
{
    const wp_navmesh *mesh = aim->mesh;

    wp_point from = wp_fixed_to_point(stance->place.at);
    double reach = wp_max(stance->max_cost - stance->cost, 0) / stance->rate;
    approaching a = {aim, stance, polygon, best, reach};
    if (isfinite(reach)) {
        go_straight(&a);
    }
    if (aim->has_floors) {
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
        if (aim->goals->flees) {
            flee_to_wall(&a);
        } else {
            wp_box_tree_search(&aim->tree, farthest_capsule(&a), measure_from_wall,
                               approach_capsule, &a);
        }
    }
    return a.is_improved;
}
