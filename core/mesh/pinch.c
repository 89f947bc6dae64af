#include "mesh/pinch.h"

#include "mesh/floors.h"
#include "mesh/locate.h"
#include "mesh/lookup.h"

#define OFF_STEPS 16.0

static bool is_across_side(const wp_mesh *mesh, wp_place place, uint32_t other_polygon)
{
    WP_SIDES_EACH (i, mesh, place.polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        if (wp_side_beyond(mesh, side) == other_polygon &&
            wp_goes_straight(side->at, place.at, wp_side_end(mesh, side))) {
            return true;
        }
    }
    return false;
}

bool wp_mesh_joins(const wp_mesh *mesh, wp_place place, uint32_t other_polygon)
{
    uint32_t side = place.polygon == other_polygon ? WP_NONE : wp_mesh_side_from(mesh, place);
    if (side == WP_NONE) {
        return place.polygon == other_polygon || is_across_side(mesh, place, other_polygon);
    }
    uint32_t first = wp_fan_first(mesh, side);
    for (side = first; side != WP_NONE; side = wp_fan_next(mesh, side, first)) {
        if (wp_side_at(mesh, side)->polygon == other_polygon) {
            return true;
        }
    }
    return false;
}

typedef struct pinching {
    wp_point point; /* in steps */
    const wp_mesh *mesh;
    wp_place place;
    bool is_pinch;
    wp_ray *ray; /* if not NULL, the best so far of those from each area */
} pinching;

static double try_area(void *context, uint32_t polygon, double limit)
{
    pinching *p = context;
    if (!wp_polygon_holds(p->mesh, polygon, p->place.at) ||
        wp_mesh_joins(p->mesh, p->place, polygon) ||
        !wp_mesh_shares_point(p->mesh, p->place, polygon)) {
        return limit;
    }
    p->is_pinch = true;
    if (!p->ray) {
        return -1;
    }
    wp_ray other = {.from = {p->place.at, polygon}, .to = p->ray->to, .goal = p->ray->goal};
    wp_mesh_cast(p->mesh, &other);
    *p->ray = other.fraction > p->ray->fraction ? other : *p->ray;
    return limit;
}

static bool is_pinch(const wp_mesh *mesh, wp_place place, wp_ray *ray)
{
    pinching p = {wp_spot_point(place.at), mesh, place, false, ray};
    if (wp_mesh_side_from(mesh, place) != WP_NONE) {
        wp_mesh_search(mesh, 0, wp_measure_from_point, try_area, &p);
    }
    return p.is_pinch;
}

static wp_place step_inward(const wp_mesh *mesh, wp_place place, double steps)
{
    wp_point at = wp_spot_point(place.at);
    wp_point centre = wp_polygon_centre(mesh, place.polygon);
    wp_point near = wp_between(at, centre, wp_min(steps / wp_distance(at, centre), 1));
    return wp_mesh_settle(mesh, place.polygon, near);
}

wp_place wp_mesh_off_pinch(const wp_mesh *mesh, wp_place place)
{
    return is_pinch(mesh, place, NULL) ? step_inward(mesh, place, OFF_STEPS) : place;
}

wp_position wp_mesh_secure(const wp_space *space, wp_position position)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    wp_location found = wp_locate(space, position, WP_ANY_COMPONENT);
    if (found.ground != WP_GROUND_WALKABLE) {
        return position;
    }
    double steps = wp_mesh_allowance(space, position.point) / mesh->lattice.step;
    WP_SIDES_EACH (i, mesh, found.index) {
        wp_place vertex = {wp_side_at(mesh, i)->at, found.index};
        if (wp_way_length(wp_way(found.spot, vertex.at)) < steps && is_pinch(mesh, vertex, NULL)) {
            return wp_mesh_position(mesh, step_inward(mesh, vertex, steps));
        }
    }
    return position;
}

bool wp_mesh_is_ambiguous(const wp_space *space, const wp_location *location)
{
    pinching p = {wp_spot_point(location->spot), (const wp_mesh *)space, wp_place_of(location)};
    wp_mesh_search(p.mesh, 0, wp_measure_from_point, try_area, &p);
    return p.is_pinch;
}

bool wp_mesh_cast_from_any_area(const wp_mesh *mesh, wp_ray *ray)
{
    if (!wp_mesh_cast(mesh, ray) && ray->fraction == 0) {
        is_pinch(mesh, ray->from, ray);
    }
    return ray->wall == WP_NONE;
}

void wp_mesh_face_ends(const wp_mesh *mesh, wp_search *search)
{
    if (search->options.goals) {
        return;
    }
    wp_ray ray = {.from = wp_place_of(&search->start)};
    wp_ray_aim(&ray, wp_place_of(&search->goal));
    if ((is_pinch(mesh, ray.from, NULL) || is_pinch(mesh, wp_place_of(&search->goal), NULL)) &&
        wp_mesh_cast_from_any_area(mesh, &ray) &&
        wp_mesh_shares_point(mesh, wp_place_of(&search->goal), ray.polygon)) {
        search->start.index = ray.from.polygon;
        search->goal.index = ray.polygon;
    }
}
