#include "navmesh/query/pinch.h"

#include "navmesh/poly_bvh.h"
#include "navmesh/query/polygons.h"

#define OFF_STEPS 16.0

typedef struct pinch_query {
    wp_point point; /* in steps */
    const wp_navmesh *mesh;
    wp_poly_point poly_point;
    bool is_pinch;
    wp_ray *ray; /* if not NULL, the furthest ray so far from any area */
} pinch_query;

static double try_area(void *context, uint32_t polygon, double limit)
{
    pinch_query *p = context;
    if (!wp_polygon_holds(p->mesh, polygon, p->poly_point.at) ||
        wp_navmesh_joins(p->mesh, p->poly_point, polygon) ||
        !wp_navmesh_shares_point(p->mesh, p->poly_point, polygon)) {
        return limit;
    }
    p->is_pinch = true;
    if (!p->ray) {
        return -1;
    }
    wp_ray other = {.from = {p->poly_point.at, polygon}, .to = p->ray->to, .goal = p->ray->goal};
    wp_navmesh_cast(p->mesh, &other);
    *p->ray = other.fraction > p->ray->fraction ? other : *p->ray;
    return limit;
}

static bool is_pinch(const wp_navmesh *mesh, wp_poly_point point, wp_ray *ray)
{
    pinch_query p = {wp_fixed_to_point(point.at), mesh, point, false, ray};
    if (wp_navmesh_half_edge_from(mesh, point) != WP_NONE) {
        wp_navmesh_search(mesh, 0, wp_measure_from_point, try_area, &p);
    }
    return p.is_pinch;
}

static wp_poly_point step_inward(const wp_navmesh *mesh, wp_poly_point point, double steps)
{
    wp_point at = wp_fixed_to_point(point.at);
    wp_point centre = wp_polygon_centre(mesh, point.polygon);
    wp_point near = wp_between(at, centre, wp_min(steps / wp_distance(at, centre), 1));
    return wp_navmesh_settle(mesh, point.polygon, near);
}

bool wp_navmesh_is_pinch(const wp_navmesh *mesh, wp_poly_point point)
{
    return is_pinch(mesh, point, NULL);
}

static bool is_on_wall_or_vertex(const wp_navmesh *mesh, wp_poly_point point)
{
    WP_HALF_EDGES_EACH(i, mesh, point.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (wp_fixed_equal(half_edge->at, point.at) ||
            (half_edge->twin == WP_NONE &&
             wp_goes_straight(half_edge->at, point.at, wp_half_edge_end(mesh, half_edge)))) {
            return true;
        }
    }
    return false;
}

static bool is_ambiguous(const wp_navmesh *mesh, wp_poly_point point)
{
    pinch_query p = {wp_fixed_to_point(point.at), mesh, point};
    wp_navmesh_search(mesh, 0, wp_measure_from_point, try_area, &p);
    return p.is_pinch;
}

wp_poly_point wp_navmesh_off_pinch(const wp_navmesh *mesh, wp_poly_point point)
{
    bool must_move = is_on_wall_or_vertex(mesh, point) && is_ambiguous(mesh, point);
    return must_move ? step_inward(mesh, point, OFF_STEPS) : point;
}

bool wp_navmesh_is_ambiguous(const wp_space *space, const wp_location *location)
{
    return is_ambiguous((const wp_navmesh *)space, wp_poly_point_of(location));
}

bool wp_navmesh_cast_from_any_area(const wp_navmesh *mesh, wp_ray *ray)
{
    if (!wp_navmesh_cast(mesh, ray) && ray->fraction == 0) {
        is_pinch(mesh, ray->from, ray);
    }
    return ray->wall == WP_NONE;
}

void wp_navmesh_face_ends(const wp_navmesh *mesh, wp_search *search)
{
    if (search->options.goals) {
        return;
    }
    wp_ray ray = {.from = wp_poly_point_of(&search->start)};
    wp_ray_aim(&ray, wp_poly_point_of(&search->goal));
    if ((is_pinch(mesh, ray.from, NULL) || is_pinch(mesh, wp_poly_point_of(&search->goal), NULL)) &&
        wp_navmesh_cast_from_any_area(mesh, &ray) &&
        wp_navmesh_shares_point(mesh, wp_poly_point_of(&search->goal), ray.polygon)) {
        search->start.index = ray.from.polygon;
        search->goal.index = ray.polygon;
    }
}
