#include "navmesh/query/locate.h"

#include "geometry/rounding.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/snap.h"

/* This is more than the sum of the slack, settling in a polygon, and stepping off a pinch. */
#define SETTLING_STEPS 32.0

typedef struct point_query {
    wp_point point; /* in steps */
    wp_fixed_point fixed_point;
    const wp_navmesh *mesh;
    uint32_t component;
    uint32_t polygon;
    int merit;
    wp_nearest *nearest; /* its distance is in steps */
} point_query;

static double measure_containing(void *context, const wp_box *box)
{
    wp_point p = ((const point_query *)context)->point;
    return (p.x < box->low.x) | (p.x > box->high.x) | (p.y < box->low.y) | (p.y > box->high.y);
}

/* A point that several polygons share belongs to the one on its greater side in x and y, just as a
 * cell's corner belongs to that cell. */
static double weigh_incident(void *context, uint32_t polygon, double limit)
{
    enum {
        HOLDS = 1,
        OWNS = 1,
        IN_COMPONENT = 2
    };
    point_query *find = context;
    bool holds = true;
    bool owns = true;
    WP_HALF_EDGES_EACH(i, find->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(find->mesh, i);
        wp_fixed_point along = wp_half_edge_vector(find->mesh, half_edge);
        wp_int128 left = wp_cross(along, wp_vector(half_edge->at, find->fixed_point));
        holds &= left >= 0;
        owns &= (left != 0) | (along.x >= along.y);
    }
    if (!holds) {
        return limit;
    }
    bool is_wanted = find->component == WP_ANY_COMPONENT ||
                     find->component == wp_polygon_component(find->mesh, polygon);
    int merit = HOLDS + (owns ? OWNS : 0) + (is_wanted ? IN_COMPONENT : 0);
    if (merit > find->merit) {
        find->merit = merit;
        find->polygon = polygon;
    }
    return owns && is_wanted ? -1 : limit;
}

static double offer_polygon(void *context, uint32_t polygon, double limit)
{
    point_query *find = context;
    const wp_navmesh *mesh = find->mesh;
    if (find->component != WP_ANY_COMPONENT &&
        find->component != wp_polygon_component(mesh, polygon)) {
        return limit;
    }
    wp_point best = wp_polygon_holds(mesh, polygon, find->fixed_point)
                        ? find->point
                        : wp_polygon_nearest(mesh, polygon, find->point);
    double distance = wp_distance(best, find->point);
    wp_nearest *nearest = find->nearest;
    if (distance <= nearest->distance + 1) {
        wp_location found = wp_navmesh_location(mesh, wp_navmesh_settle(mesh, polygon, best));
        bool is_new = true;
        for (size_t i = 0; i < nearest->count; i++) {
            is_new &= !wp_fixed_equal(nearest->ties[i].fixed_point, found.fixed_point);
        }
        if (is_new) {
            wp_nearest_offer(nearest, &found, distance, 1);
        }
    }
    return (nearest->distance + 1) * (nearest->distance + 1);
}

static point_query start_query(const wp_space *space, wp_point point, uint32_t component)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_point scaled = wp_lattice_scale(&mesh->lattice, point);
    return (point_query){.point = scaled,
                         .fixed_point = wp_fixed_round(scaled),
                         .mesh = mesh,
                         .component = component};
}

void wp_navmesh_nearest(const wp_space *space, wp_point point, uint32_t component,
                        wp_nearest *nearest)
{
    point_query find = start_query(space, point, component);
    find.nearest = nearest;
    nearest->distance = nearest->distance / find.mesh->lattice.step + WP_SLACK_STEPS;
    wp_navmesh_search(find.mesh, nearest->distance * nearest->distance, wp_measure_from_point,
                      offer_polygon, &find);
    for (size_t i = 0; i < nearest->count; i++) {
        wp_poly_point poly_point =
            wp_navmesh_off_pinch(find.mesh, wp_poly_point_of(&nearest->ties[i]));
        nearest->ties[i] = wp_navmesh_location(find.mesh, poly_point);
    }
    nearest->distance = nearest->count > 0 ? wp_distance(point, nearest->ties[0].point) : 0;
}

wp_location wp_navmesh_take_back(const wp_navmesh *mesh, wp_position position,
                                 wp_poly_point nearest)
{
    wp_location found = wp_navmesh_location(mesh, nearest);
    wp_point scaled = wp_lattice_scale(&mesh->lattice, position.point);
    if (wp_distance(scaled, wp_fixed_to_point(nearest.at)) <= SETTLING_STEPS) {
        found.point = position.point;
        return found;
    }
    double allowance = wp_navmesh_allowance(&mesh->space, position.point);
    return wp_navmesh_keep_in_sight(&mesh->space, position, allowance, &found)
               ? found
               : (wp_location){.ground = WP_GROUND_BLOCKED};
}

static wp_location locate_beside(const wp_navmesh *mesh, wp_point point)
{
    wp_nearest nearest = {.distance = wp_rounding_allowance(&mesh->bounds, point)};
    wp_navmesh_nearest(&mesh->space, point, WP_ANY_COMPONENT, &nearest);
    if (nearest.count > 0) {
        return wp_navmesh_take_back(mesh, (wp_position){point}, wp_poly_point_of(&nearest.ties[0]));
    }
    bool is_outside = wp_box_distance_squared(&mesh->bounds, point) > 0;
    return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
}

wp_location wp_navmesh_locate(const wp_space *space, wp_point point, uint32_t component)
{
    point_query find = start_query(space, point, component);
    const wp_navmesh *mesh = find.mesh;
    find.point = wp_fixed_to_point(find.fixed_point);
    wp_navmesh_search(mesh, 0, measure_containing, weigh_incident, &find);
    if (find.merit == 0) {
        return locate_beside(mesh, point);
    }
    wp_location found = wp_navmesh_location(mesh, (wp_poly_point){find.fixed_point, find.polygon});
    found.point = point;
    return found;
}

typedef struct wall_query {
    wp_point point; /* in steps */
    const wp_navmesh *mesh;
    double distance;
} wall_query;

static double measure_walls(void *context, uint32_t polygon, double limit)
{
    (void)limit;
    wall_query *find = context;
    WP_HALF_EDGES_EACH(i, find->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(find->mesh, i);
        if (half_edge->twin == WP_NONE) {
            wp_point a = wp_fixed_to_point(half_edge->at);
            wp_point b = wp_fixed_to_point(wp_half_edge_end(find->mesh, half_edge));
            find->distance = wp_min(find->distance, wp_segment_distance(a, b, find->point));
        }
    }
    return find->distance * find->distance;
}

double wp_navmesh_clearance(const wp_space *space, wp_point point)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    mesh = mesh->uneroded ? mesh->uneroded : mesh;
    wall_query find = {wp_lattice_scale(&mesh->lattice, point), mesh, INFINITY};
    wp_navmesh_search(mesh, INFINITY, wp_measure_from_point, measure_walls, &find);
    return wp_lattice_length(&mesh->lattice, rint(find.distance));
}
