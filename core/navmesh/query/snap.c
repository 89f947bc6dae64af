#include "navmesh/query/snap.h"

#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"
#include "navmesh/query/visibility_walk.h"

typedef struct snapping {
    wp_visibility_walk gaze;
    wp_poly_point best;
} snapping;

static void see_edge(wp_visibility_walk *gaze, wp_poly_point place, double steps)
{
    WP_CONTAINER(gaze, snapping, gaze)->best = place;
    gaze->reach = steps;
}

/* Sets the gaze's ground and eye, if the position is on open ground. Shapes that the query avoids
 * are walls too, unless it is in one. */
static bool place_eye(wp_visibility_walk *gaze, wp_position position)
{
    const wp_navmesh *mesh = gaze->target;
    const wp_navmesh *grounds[] = {mesh->uneroded, (const wp_navmesh *)mesh->space.open_ground};
    for (size_t i = 0; i < WP_COUNT(grounds); i++) {
        if (!grounds[i]) {
            continue;
        }
        wp_location found = wp_locate(&grounds[i]->space, position, WP_ANY_COMPONENT);
        if (found.ground == WP_GROUND_WALKABLE) {
            gaze->ground = grounds[i];
            gaze->eye = wp_poly_point_of(&found);
            return true;
        }
    }
    return false;
}

static bool is_in_sight(const wp_visibility_walk *gaze, wp_poly_point place)
{
    /* Two meshes settle one point of a wall at different fixed points, which that wall may come
     * between.
     */
    if (wp_way_length(wp_way(gaze->eye.at, place.at)) <= 4 * WP_SLACK_STEPS) {
        return wp_poly_points_share_floor(gaze->target, place, gaze->ground, gaze->eye);
    }
    wp_ray ray = {.from = gaze->eye, .to = place.at};
    return wp_navmesh_cast(gaze->ground, &ray) &&
           wp_poly_points_share_floor(gaze->target, place, gaze->ground,
                                      (wp_poly_point){place.at, ray.polygon});
}

/* A position that is just inside a wall's corner may be put on either face. If `location` is on
 * one, it does not matter that the eye is on the other. */
static bool is_rounded_into_wall(const wp_visibility_walk *gaze, wp_position position,
                                 const wp_location *location)
{
    const wp_navmesh *ground = gaze->ground;
    wp_fixed_point fixed_point = wp_fixed_round(wp_lattice_scale(&ground->lattice, position.point));
    return !wp_fixed_equal(fixed_point, gaze->eye.at) &&
           wp_distance(position.point, location->point) <=
               wp_navmesh_allowance(&ground->space, position.point) &&
           wp_poly_points_share_floor(gaze->target, wp_poly_point_of(location), ground, gaze->eye);
}

bool wp_navmesh_keep_in_sight(const wp_space *space, wp_position position, double distance,
                              wp_location *location)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space->ground;
    snapping s = {{.target = mesh,
                   .reach = distance / mesh->lattice.step + WP_SLACK_STEPS,
                   .see_edge = see_edge},
                  {.polygon = WP_NONE}};
    if (!place_eye(&s.gaze, position) || is_rounded_into_wall(&s.gaze, position, location) ||
        is_in_sight(&s.gaze, wp_poly_point_of(location))) {
        return true;
    }
    wp_visibility_walk_around(&s.gaze);
    if (s.best.polygon == WP_NONE) {
        return false;
    }
    *location = wp_navmesh_location(mesh, wp_navmesh_off_pinch(mesh, s.best));
    return true;
}
