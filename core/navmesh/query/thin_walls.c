#include "navmesh/query/thin_walls.h"

#include "geometry/rounding.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"

enum {
    MOST_POLYGONS = 128,
    /* Each move is half as long again as the last. The longest gets out of a nook of 1 degree. */
    MOVE_COUNT = 13
};

/* What lies within twice the allowance of a point. Points and distances are in steps. */
typedef struct surroundings {
    wp_point point; /* first, for wp_measure_from_point */
    const wp_navmesh *mesh;
    wp_poly_point poly_point;
    double allowance;
    double clearance; /* the distance to the nearest wall */
    wp_point inward;  /* the sum of the walls' unit normals */
    bool is_exposed;  /* rounding could take the point to other ground */
    size_t joined_count;
    uint32_t *joined; /* the polygons that can be reached without going further away */
} surroundings;

static bool is_joined(const surroundings *near, uint32_t polygon)
{
    return wp_polygon_list_has(&(wp_polygon_list){near->joined, near->joined_count}, polygon);
}

/* Notes the polygon's walls and neighbours that are near. False if there are too many. */
static bool visit_edges(surroundings *near, uint32_t polygon)
{
    WP_HALF_EDGES_EACH(i, near->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(near->mesh, i);
        wp_point a = wp_fixed_to_point(half_edge->at);
        wp_point b = wp_fixed_to_point(wp_half_edge_end(near->mesh, half_edge));
        double distance = wp_segment_distance(a, b, near->point);
        if (distance > 2 * near->allowance) {
            continue;
        }
        uint32_t neighbour = wp_half_edge_beyond(near->mesh, half_edge);
        if (half_edge->twin == WP_NONE) {
            near->clearance = wp_min(near->clearance, distance);
            near->inward.x += (a.y - b.y) / wp_distance(a, b);
            near->inward.y += (b.x - a.x) / wp_distance(a, b);
        } else if (!is_joined(near, neighbour)) {
            if (near->joined_count == MOST_POLYGONS) {
                return false;
            }
            near->joined[near->joined_count++] = neighbour;
        }
    }
    return true;
}

/* A rounded point that falls inside a wall is located on the nearer face. It is at most the
 * allowance less the clearance from its own, and at least the distance less the allowance from
 * this polygon. */
static double check_polygon(void *context, uint32_t polygon, double limit)
{
    surroundings *near = context;
    const wp_navmesh *mesh = near->mesh;
    if (is_joined(near, polygon)) {
        return limit;
    }
    wp_point nearest = wp_polygon_nearest(mesh, polygon, near->point);
    if (wp_distance(nearest, near->point) + near->clearance >= 2 * near->allowance) {
        return limit;
    }
    /* On a level, ground that is far above or below is another floor. */
    double rise = wp_navmesh_height(mesh, near->poly_point) -
                  wp_navmesh_height(mesh, (wp_poly_point){wp_fixed_round(nearest), polygon});
    near->is_exposed = !mesh->detail_mesh ||
                       fabs(rise) <= mesh->detail_mesh->tolerance +
                                         8 * wp_lattice_length(&mesh->lattice, near->allowance);
    return near->is_exposed ? -1 : limit;
}

static surroundings surroundings_of(const wp_navmesh *mesh, wp_poly_point poly_point)
{
    uint32_t joined[MOST_POLYGONS];
    joined[0] = poly_point.polygon;
    wp_point point = wp_lattice_point(&mesh->lattice, poly_point.at);
    surroundings near = {.point = wp_fixed_to_point(poly_point.at),
                         .mesh = mesh,
                         .poly_point = poly_point,
                         .allowance =
                             wp_rounding_allowance(&mesh->bounds, point) / mesh->lattice.step,
                         .clearance = INFINITY,
                         .joined_count = 1,
                         .joined = joined};
    bool is_complete = true;
    for (size_t i = 0; is_complete && i < near.joined_count; i++) {
        is_complete = visit_edges(&near, joined[i]);
    }
    if (is_complete && near.clearance < near.allowance) {
        wp_navmesh_search(mesh, 4 * near.allowance * near.allowance, wp_measure_from_point,
                          check_polygon, &near);
    }
    near.joined = NULL;
    return near;
}

/* Whether the point is in clear line of each of the others. */
static bool sees_all(const wp_navmesh *mesh, wp_poly_point point, const wp_poly_point *others,
                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!wp_navmesh_cast_to(mesh, &(wp_ray){.from = point}, others[i])) {
            return false;
        }
    }
    return true;
}

/* The point itself, or a safe one close by that is in clear line of it and of its `neighbours`. It
 * is looked for straight out from the walls, and towards the middle of the polygon. */
static wp_poly_point secure(const wp_navmesh *mesh, wp_poly_point point,
                            const wp_poly_point *neighbours, size_t neighbour_count)
{
    surroundings near = surroundings_of(mesh, point);
    if (!near.is_exposed) {
        return point;
    }
    const wp_point aims[] = {{near.point.x + near.allowance * near.inward.x,
                              near.point.y + near.allowance * near.inward.y},
                             wp_polygon_centre(mesh, point.polygon)};
    double steps = near.allowance - near.clearance + WP_SLACK_STEPS;
    for (int move = 0; move < MOVE_COUNT; move++) {
        for (size_t i = 0; i < WP_COUNT(aims); i++) {
            double share = steps / wp_max(wp_distance(near.point, aims[i]), 1);
            wp_ray ray = {.from = point,
                          .to = wp_fixed_round(wp_between(near.point, aims[i], share))};
            if (!wp_navmesh_cast(mesh, &ray)) {
                continue;
            }
            wp_poly_point moved = {ray.to, ray.polygon};
            if (!surroundings_of(mesh, moved).is_exposed &&
                sees_all(mesh, moved, neighbours, neighbour_count)) {
                return moved;
            }
        }
        steps = wp_max(1.5 * steps, near.allowance);
    }
    return point;
}

/* The polygon is WP_NONE if the position is not on the mesh. */
static wp_poly_point locate(const wp_navmesh *mesh, wp_position position)
{
    wp_location found = wp_locate(&mesh->space, position, WP_ANY_COMPONENT);
    return found.ground == WP_GROUND_WALKABLE ? wp_poly_point_of(&found)
                                              : (wp_poly_point){.polygon = WP_NONE};
}

wp_position wp_navmesh_secure(const wp_space *space, wp_position position)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_poly_point point = locate(mesh, position);
    if (point.polygon == WP_NONE) {
        return position;
    }
    wp_poly_point moved = secure(mesh, point, NULL, 0);
    return wp_fixed_equal(moved.at, point.at) ? position : wp_navmesh_position(mesh, moved);
}

static bool has_exposed_point(const wp_navmesh *mesh, const wp_path *path, wp_point from,
                              wp_point to)
{
    for (size_t i = 0; i < path->points.count; i++) {
        wp_position position = path->points.items[i];
        if (wp_points_equal(position.point, from) || wp_points_equal(position.point, to)) {
            continue;
        }
        wp_poly_point point = locate(mesh, position);
        if (point.polygon != WP_NONE && surroundings_of(mesh, point).is_exposed) {
            return true;
        }
    }
    return false;
}

/* Locates a point of a path, and returns whether it is walked to from `before`. A turn may lie
 * exactly on a wall, where only the way to it tells which side is meant. */
static bool follow(const wp_navmesh *mesh, const wp_path *path, size_t index, wp_poly_point before,
                   wp_poly_point *point)
{
    *point = locate(mesh, path->points.items[index]);
    bool is_walked = before.polygon != WP_NONE && point->polygon != WP_NONE;
    for (size_t i = 0; i < path->links.count; i++) {
        is_walked &= path->links.items[i].point + 1 != index;
    }
    wp_ray ray = {.from = before, .to = point->at};
    if (!is_walked || !wp_navmesh_cast(mesh, &ray) ||
        !wp_navmesh_shares_point(mesh, *point, ray.polygon)) {
        return false;
    }
    point->polygon = ray.polygon;
    return true;
}

void wp_navmesh_secure_path(const wp_space *space, wp_path *path, wp_point from, wp_point to)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    if (!has_exposed_point(mesh, path, from, to)) {
        return;
    }
    wp_poly_point neighbours[2];
    size_t count = 0;
    wp_poly_point poly_point = locate(mesh, path->points.items[0]);
    for (size_t i = 0; i < path->points.count; i++) {
        wp_poly_point next = poly_point;
        bool walks_on = i + 1 < path->points.count && follow(mesh, path, i + 1, poly_point, &next);
        if (walks_on) {
            neighbours[count++] = next;
        }
        wp_point point = path->points.items[i].point;
        bool is_given = wp_points_equal(point, from) || wp_points_equal(point, to);
        wp_poly_point moved = poly_point;
        if (!is_given && poly_point.polygon != WP_NONE) {
            moved = secure(mesh, poly_point, neighbours, count);
        }
        if (!wp_fixed_equal(moved.at, poly_point.at)) {
            path->points.items[i] = wp_navmesh_position(mesh, moved);
        }
        neighbours[0] = moved;
        count = walks_on ? 1 : 0;
        poly_point = next;
    }
}
