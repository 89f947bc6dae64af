#include "mesh/floors.h"

#include "mesh/graze.h"
#include "mesh/locate.h"
#include "mesh/lookup.h"
#include "mesh/pinch.h"
#include "mesh/ray.h"
#include "mesh/sample.h"
#include "mesh/slide.h"

bool wp_mesh_list_place(const wp_mesh *mesh, wp_place place, wp_points *points, wp_heights *heights)
{
    return WP_PUSH(points, wp_lattice_point(&mesh->lattice, place.at)) &&
           (!mesh->relief || !heights || WP_PUSH(heights, wp_mesh_height(mesh, place)));
}

bool wp_mesh_shares_point(const wp_mesh *mesh, wp_place place, uint32_t other)
{
    return !mesh->relief || wp_mesh_joins(mesh, place, other) ||
           fabs(wp_mesh_height(mesh, place) - wp_mesh_height(mesh, (wp_place){place.at, other})) <=
               mesh->relief->tolerance;
}

wp_band wp_band_around(const wp_mesh *level, double height, double distance)
{
    return wp_band_grown((wp_band){height, height},
                         wp_max(distance, level->relief->agent.height / 2));
}

typedef struct finding {
    wp_point point; /* in steps */
    const wp_mesh *mesh;
    double height;
    uint32_t component;
    double reach;     /* in the map's units, as are the distances */
    double allowance; /* in steps */
    wp_place best;
    double best_distance;
    int best_merit;
} finding;

static finding start_finding(const wp_space *space, wp_position position, uint32_t component)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    return (finding){.point = wp_lattice_scale(&mesh->lattice, position.point),
                     .mesh = mesh,
                     .height = position.height,
                     .component = component,
                     .best_distance = INFINITY};
}

static bool is_wanted(const finding *find, uint32_t polygon)
{
    return find->component == WP_ANY_COMPONENT ||
           find->component == wp_polygon_component(find->mesh, polygon);
}

/* Of floors that are equally near, it takes one that is wanted, and then one that holds it. A floor
 * that it was rounded off counts as further by more than a slope could make up for. */
static double weigh_floor(void *context, uint32_t polygon, double limit)
{
    finding *find = context;
    const wp_mesh *mesh = find->mesh;
    if (!wp_polygon_is_near(mesh, polygon, find->point, find->allowance)) {
        return limit;
    }
    wp_place place = {wp_spot_near(find->point), polygon};
    bool holds = wp_polygon_holds(mesh, polygon, place.at);
    double across = 0;
    if (!holds) {
        wp_point near = wp_polygon_nearest(mesh, polygon, find->point);
        across = wp_distance(near, find->point);
        if (across > find->allowance) {
            return limit;
        }
        place = wp_mesh_settle(mesh, polygon, near);
    }
    double rise = fabs(wp_mesh_height(mesh, place) - find->height);
    double distance = rise + 2 * wp_lattice_length(&mesh->lattice, across);
    double gain = find->best_distance - distance;
    int merit = 2 * is_wanted(find, polygon) + holds;
    if (rise <= mesh->relief->agent.height &&
        (fabs(gain) <= mesh->relief->tolerance ? merit > find->best_merit : gain > 0)) {
        find->best = place;
        find->best_distance = distance;
        find->best_merit = merit;
    }
    return limit;
}

static finding find_floor(const wp_space *space, wp_position position, uint32_t component)
{
    finding find = start_finding(space, position, component);
    const wp_mesh *mesh = find.mesh;
    find.allowance = wp_mesh_allowance(space, position.point) / mesh->lattice.step + WP_SLACK_STEPS;
    wp_mesh_search(mesh, find.allowance * find.allowance, wp_measure_from_point, weigh_floor,
                   &find);
    return find;
}

/* Where a radius or an avoided shape has taken away the floor that a position is on, that must not
 * put it on the one above or below. */
static bool has_nearer_floor(const finding *find, wp_position position)
{
    const wp_mesh *mesh = find->mesh;
    const wp_space *whole = mesh->space.open_ground;
    if (!whole && mesh->bare) {
        whole = &mesh->bare->space;
    }
    double margin = mesh->relief->agent.height / 2;
    return whole && find->best_distance > margin &&
           find_floor(whole, position, WP_ANY_COMPONENT).best_distance <
               find->best_distance - margin / 2;
}

static wp_location locate(const wp_space *space, wp_position position, uint32_t component)
{
    finding find = find_floor(space, position, component);
    const wp_mesh *mesh = find.mesh;
    if (isinf(find.best_distance) || has_nearer_floor(&find, position)) {
        wp_band near =
            wp_band_grown((wp_band){position.height, position.height}, mesh->relief->agent.height);
        bool is_outside = wp_box_distance_squared(&mesh->bounds, position.point) > 0 ||
                          wp_bands_gap(mesh->relief->band, near) > 0;
        return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
    }
    return wp_mesh_take_back(mesh, position, find.best);
}

static double square_of_steps(const finding *find, double distance)
{
    double steps = distance / find->mesh->lattice.step + WP_SLACK_STEPS;
    return steps * steps;
}

/* A position within the agent's height of a floor is on it, so only the rest of the way up or down
 * counts against the reach. */
static double offer_floor(void *context, uint32_t polygon, double limit)
{
    finding *find = context;
    const wp_mesh *mesh = find->mesh;
    if (!is_wanted(find, polygon)) {
        return limit;
    }
    wp_point near = wp_polygon_holds(mesh, polygon, wp_spot_near(find->point))
                        ? find->point
                        : wp_polygon_nearest(mesh, polygon, find->point);
    wp_place place = wp_mesh_settle(mesh, polygon, near);
    double across = wp_lattice_length(&mesh->lattice, wp_distance(near, find->point));
    double rise = fabs(wp_mesh_height(mesh, place) - find->height);
    if (hypot(across, rise) >= find->best_distance ||
        hypot(across, wp_max(rise - mesh->relief->agent.height, 0)) > find->reach) {
        return limit;
    }
    find->best = place;
    find->best_distance = hypot(across, rise);
    return wp_min(limit, square_of_steps(find, find->best_distance));
}

static void nearest(const wp_space *space, wp_position position, uint32_t component,
                    wp_nearest *found)
{
    finding find = start_finding(space, position, component);
    const wp_mesh *mesh = find.mesh;
    wp_location own = locate(space, position, component);
    if (own.ground == WP_GROUND_WALKABLE && is_wanted(&find, own.index)) {
        find.best = wp_place_of(&own);
        /* Beside a ledge, a point that is level with it means the ledge, not the ground below. */
        find.best_distance = fabs(own.height - position.height) / 2;
    }
    if (find.best_distance > mesh->relief->tolerance) {
        find.reach = found->distance + WP_SLACK_STEPS * mesh->lattice.step;
        wp_mesh_search(mesh, square_of_steps(&find, wp_min(find.reach, find.best_distance)),
                       wp_measure_from_point, offer_floor, &find);
    }
    found->count = isfinite(find.best_distance) != 0;
    found->distance = 0;
    if (found->count > 0) {
        found->ties[0] = wp_mesh_location(mesh, wp_mesh_off_pinch(mesh, find.best));
        found->distance = wp_position_distance(position, wp_position_of(&found->ties[0]));
    }
}

/* The nearest wall of a point's own floor is in clear line of it, and no other floor's is. */
static double measure_walls(void *context, uint32_t polygon, double limit)
{
    finding *find = context;
    const wp_mesh *mesh = find->mesh;
    WP_SIDES_EACH (i, mesh, polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        wp_point a = wp_spot_point(side->at);
        wp_point b = wp_spot_point(wp_side_end(mesh, side));
        wp_point on_wall = wp_segment_nearest(a, b, find->point);
        double steps = wp_distance(on_wall, find->point);
        if (side->twin != WP_NONE || steps * steps >= limit) {
            continue;
        }
        wp_place end = wp_mesh_settle(mesh, polygon, on_wall);
        wp_ray ray = {.from = find->best, .to = end.at};
        if (!wp_mesh_cast(mesh, &ray) || wp_mesh_joins(mesh, end, ray.polygon)) {
            find->best_distance = steps * ray.fraction;
            limit = find->best_distance * find->best_distance;
        }
    }
    return limit;
}

static double clearance(const wp_space *space, const wp_location *location)
{
    finding find = start_finding(space, wp_position_of(location), WP_ANY_COMPONENT);
    find.best = wp_place_of(location);
    if (find.mesh->bare) {
        finding on_bare =
            find_floor(&find.mesh->bare->space, wp_position_of(location), WP_ANY_COMPONENT);
        find = isfinite(on_bare.best_distance) ? on_bare : find;
    }
    wp_mesh_search(find.mesh, INFINITY, wp_measure_from_point, measure_walls, &find);
    return wp_lattice_length(&find.mesh->lattice, rint(find.best_distance)) +
           find.mesh->relief->agent.radius;
}

/* The place to aim at for a point that has been located. It has no polygon unless it is walkable.
 */
static wp_place aim_for(const wp_mesh *mesh, wp_spot from, const wp_location *location,
                        wp_point point)
{
    return (wp_place){wp_ray_target_at(mesh, from, location, point),
                      location->ground == WP_GROUND_WALKABLE ? location->index : WP_NONE};
}

/* A line that gets to `to` in plan view, but on another floor, has met a floor or a ceiling. */
static wp_hit raycast(const wp_space *space, wp_position from, wp_position to)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    wp_location start = locate(space, from, WP_ANY_COMPONENT);
    wp_location goal = locate(space, to, WP_ANY_COMPONENT);
    if (start.ground != WP_GROUND_WALKABLE) {
        return (wp_hit){.point = from.point, .height = from.height};
    }
    wp_ray ray = {.from = wp_place_of(&start)};
    wp_ray_aim(&ray, aim_for(mesh, start.spot, &goal, to.point));
    if (!wp_mesh_cast_from_any_area(mesh, &ray) && goal.ground == WP_GROUND_WALKABLE) {
        wp_mesh_excuse_graze(mesh, &ray);
    }
    wp_hit hit = wp_ray_hit(mesh, &ray, to.point);
    hit.height = wp_mesh_height(mesh, wp_ray_end(mesh, &ray));
    if (hit.is_clear && (goal.ground != WP_GROUND_WALKABLE ||
                         !wp_mesh_shares_point(mesh, wp_place_of(&goal), ray.polygon))) {
        hit.is_clear = false;
        hit.normal_height = to.height > hit.height ? -1 : 1;
    }
    return hit;
}

static wp_position slide(const wp_space *space, const wp_location *from, wp_position to)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    wp_location located = locate(space, to, WP_ANY_COMPONENT);
    wp_place goal = aim_for(mesh, from->spot, &located, to.point);
    wp_place end = wp_mesh_slide_towards(mesh, wp_place_of(from), goal, to.point);
    wp_position position = wp_mesh_position(mesh, end);
    if (wp_spots_equal(end.at, goal.at)) {
        position.point = located.ground == WP_GROUND_WALKABLE ? located.point : to.point;
    }
    return position;
}

const wp_floor_methods wp_mesh_floors = {.locate = locate,
                                         .nearest = nearest,
                                         .clearance = clearance,
                                         .raycast = raycast,
                                         .slide = slide,
                                         .sample = wp_mesh_sample_floors};
