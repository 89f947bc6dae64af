#include "navmesh/query/floors.h"

#include "base/assert.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/ray.h"
#include "navmesh/query/raycast.h"
#include "navmesh/query/slide.h"

typedef struct floor_query {
    wp_point point; /* in steps */
    const wp_navmesh *mesh;
    double height;
    uint32_t component;
    double reach;     /* in the map's units, as are the distances */
    double allowance; /* in steps */
    wp_poly_point best;
    double best_distance;
    int best_merit;
} floor_query;

static floor_query start_query(const wp_space *space, wp_position position, uint32_t component)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    WP_ASSERT(mesh->detail_mesh);
    return (floor_query){.point = wp_lattice_scale(&mesh->lattice, position.point),
                         .mesh = mesh,
                         .height = position.height,
                         .component = component,
                         .best_distance = INFINITY};
}

static bool is_wanted(const floor_query *find, uint32_t polygon)
{
    return find->component == WP_ANY_COMPONENT ||
           find->component == wp_polygon_component(find->mesh, polygon);
}

/* Among floors that are equally near, this prefers one in the wanted component, and then one that
 * holds the point. A floor that the point was rounded off counts as further away, by more than a
 * slope could make up for. */
static double weigh_floor(void *context, uint32_t polygon, double limit)
{
    floor_query *find = context;
    const wp_navmesh *mesh = find->mesh;
    if (!wp_polygon_is_near(mesh, polygon, find->point, find->allowance)) {
        return limit;
    }
    wp_poly_point point = {wp_fixed_round(find->point), polygon};
    bool holds = wp_polygon_holds(mesh, polygon, point.at);
    double across = 0;
    if (!holds) {
        wp_point near = wp_polygon_nearest(mesh, polygon, find->point);
        across = wp_distance(near, find->point);
        if (across > find->allowance) {
            return limit;
        }
        point = wp_navmesh_settle(mesh, polygon, near);
    }
    double rise = fabs(wp_navmesh_height(mesh, point) - find->height);
    double distance = rise + 2 * wp_lattice_length(&mesh->lattice, across);
    double gain = find->best_distance - distance;
    int merit = 2 * is_wanted(find, polygon) + holds;
    if (rise <= mesh->detail_mesh->agent.height &&
        (fabs(gain) <= mesh->detail_mesh->tolerance ? merit > find->best_merit : gain > 0)) {
        find->best = point;
        find->best_distance = distance;
        find->best_merit = merit;
    }
    return limit;
}

static floor_query find_floor(const wp_space *space, wp_position position, uint32_t component)
{
    floor_query find = start_query(space, position, component);
    const wp_navmesh *mesh = find.mesh;
    find.allowance =
        wp_navmesh_allowance(space, position.point) / mesh->lattice.step + WP_SLACK_STEPS;
    wp_navmesh_search(mesh, find.allowance * find.allowance, wp_measure_from_point, weigh_floor,
                      &find);
    return find;
}

/* A radius or an avoided shape may have removed the floor that a position is on. The position must
 * not then be located on the floor above or below. */
static bool has_nearer_floor(const floor_query *find, wp_position position)
{
    const wp_navmesh *mesh = find->mesh;
    const wp_space *whole = mesh->space.open_ground;
    if (!whole && mesh->uneroded) {
        whole = &mesh->uneroded->space;
    }
    double margin = mesh->detail_mesh->agent.height / 2;
    return whole && find->best_distance > margin &&
           find_floor(whole, position, WP_ANY_COMPONENT).best_distance <
               find->best_distance - margin / 2;
}

wp_location wp_floors_locate(const wp_space *space, wp_position position, uint32_t component)
{
    floor_query find = find_floor(space, position, component);
    const wp_navmesh *mesh = find.mesh;
    if (isinf(find.best_distance) || has_nearer_floor(&find, position)) {
        wp_band near = wp_band_grown((wp_band){position.height, position.height},
                                     mesh->detail_mesh->agent.height);
        bool is_outside = wp_box_distance_squared(&mesh->bounds, position.point) > 0 ||
                          wp_bands_gap(mesh->detail_mesh->band, near) > 0;
        return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
    }
    return wp_navmesh_take_back(mesh, position, find.best);
}

static double square_of_steps(const floor_query *find, double distance)
{
    double steps = distance / find->mesh->lattice.step + WP_SLACK_STEPS;
    return steps * steps;
}

/* A position within the agent's height of a floor is on that floor, so only the height beyond that
 * counts against the reach. */
static double offer_floor(void *context, uint32_t polygon, double limit)
{
    floor_query *find = context;
    const wp_navmesh *mesh = find->mesh;
    if (!is_wanted(find, polygon)) {
        return limit;
    }
    wp_point near = wp_polygon_holds(mesh, polygon, wp_fixed_round(find->point))
                        ? find->point
                        : wp_polygon_nearest(mesh, polygon, find->point);
    wp_poly_point point = wp_navmesh_settle(mesh, polygon, near);
    double across = wp_lattice_length(&mesh->lattice, wp_distance(near, find->point));
    double rise = fabs(wp_navmesh_height(mesh, point) - find->height);
    if (hypot(across, rise) >= find->best_distance ||
        hypot(across, wp_max(rise - mesh->detail_mesh->agent.height, 0)) > find->reach) {
        return limit;
    }
    find->best = point;
    find->best_distance = hypot(across, rise);
    return wp_min(limit, square_of_steps(find, find->best_distance));
}

void wp_floors_nearest(const wp_space *space, wp_position position, uint32_t component,
                       wp_nearest *found)
{
    floor_query find = start_query(space, position, component);
    const wp_navmesh *mesh = find.mesh;
    wp_location located = wp_floors_locate(space, position, component);
    if (located.ground == WP_GROUND_WALKABLE && is_wanted(&find, located.index)) {
        find.best = wp_poly_point_of(&located);
        /* Beside a ledge, a point that is level with it means the ledge, not the ground below. */
        find.best_distance = fabs(located.height - position.height) / 2;
    }
    if (find.best_distance > mesh->detail_mesh->tolerance) {
        find.reach = found->distance + WP_SLACK_STEPS * mesh->lattice.step;
        wp_navmesh_search(mesh, square_of_steps(&find, wp_min(find.reach, find.best_distance)),
                          wp_measure_from_point, offer_floor, &find);
    }
    found->count = isfinite(find.best_distance) != 0;
    found->distance = 0;
    if (found->count > 0) {
        found->ties[0] = wp_navmesh_location(mesh, wp_navmesh_off_pinch(mesh, find.best));
        found->distance = wp_position_distance(position, wp_position_of(&found->ties[0]));
    }
}

/* The nearest wall of a point's own floor is in clear line of the point, and the walls of other
 * floors are not. */
static double measure_walls(void *context, uint32_t polygon, double limit)
{
    floor_query *find = context;
    const wp_navmesh *mesh = find->mesh;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_point a = wp_fixed_to_point(half_edge->at);
        wp_point b = wp_fixed_to_point(wp_half_edge_end(mesh, half_edge));
        wp_point on_wall = wp_segment_nearest(a, b, find->point);
        double steps = wp_distance(on_wall, find->point);
        if (half_edge->twin != WP_NONE || steps * steps >= limit) {
            continue;
        }
        wp_poly_point end = wp_navmesh_settle(mesh, polygon, on_wall);
        wp_ray ray = {.from = find->best, .to = end.at};
        if (!wp_navmesh_cast(mesh, &ray) || wp_navmesh_joins(mesh, end, ray.polygon)) {
            find->best_distance = steps * ray.fraction;
            limit = find->best_distance * find->best_distance;
        }
    }
    return limit;
}

double wp_floors_clearance(const wp_space *space, const wp_location *location)
{
    floor_query find = start_query(space, wp_position_of(location), WP_ANY_COMPONENT);
    find.best = wp_poly_point_of(location);
    if (find.mesh->uneroded) {
        floor_query on_uneroded =
            find_floor(&find.mesh->uneroded->space, wp_position_of(location), WP_ANY_COMPONENT);
        find = isfinite(on_uneroded.best_distance) ? on_uneroded : find;
    }
    wp_navmesh_search(find.mesh, INFINITY, wp_measure_from_point, measure_walls, &find);
    return wp_lattice_length(&find.mesh->lattice, rint(find.best_distance)) +
           find.mesh->detail_mesh->agent.radius;
}

/* The target of a ray towards a point that has been located. It has no polygon unless the point is
 * walkable. */
static wp_poly_point aim_for(const wp_navmesh *mesh, wp_fixed_point from,
                             const wp_location *location, wp_point point)
{
    return (wp_poly_point){wp_ray_target_at(mesh, from, location, point),
                           location->ground == WP_GROUND_WALKABLE ? location->index : WP_NONE};
}

/* A line that arrives at `to` in plan view, but on another floor, has hit a floor or a ceiling. */
wp_hit wp_floors_raycast(const wp_space *space, wp_position from, wp_position to)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_location start = wp_floors_locate(space, from, WP_ANY_COMPONENT);
    wp_location goal = wp_floors_locate(space, to, WP_ANY_COMPONENT);
    if (start.ground != WP_GROUND_WALKABLE) {
        return (wp_hit){.point = from.point, .height = from.height};
    }
    wp_ray ray = {.from = wp_poly_point_of(&start)};
    wp_ray_aim(&ray, aim_for(mesh, start.fixed_point, &goal, to.point));
    if (!wp_navmesh_cast_from_any_area(mesh, &ray) && goal.ground == WP_GROUND_WALKABLE) {
        wp_navmesh_excuse_graze(mesh, &ray);
    }
    wp_hit hit = wp_ray_hit(mesh, &ray, to.point);
    hit.height = wp_navmesh_height(mesh, wp_ray_end(mesh, &ray));
    if (hit.is_clear && (goal.ground != WP_GROUND_WALKABLE ||
                         !wp_navmesh_shares_point(mesh, wp_poly_point_of(&goal), ray.polygon))) {
        hit.is_clear = false;
        hit.normal_height = to.height > hit.height ? -1 : 1;
    }
    return hit;
}

wp_position wp_floors_slide(const wp_space *space, const wp_location *from, wp_position to)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_location located = wp_floors_locate(space, to, WP_ANY_COMPONENT);
    wp_poly_point goal = aim_for(mesh, from->fixed_point, &located, to.point);
    wp_poly_point end = wp_navmesh_slide_towards(mesh, wp_poly_point_of(from), goal, to.point);
    wp_position position = wp_navmesh_position(mesh, end);
    if (wp_fixed_equal(end.at, goal.at)) {
        position.point = located.ground == WP_GROUND_WALKABLE ? located.point : to.point;
    }
    return position;
}
