#include "mesh/snap.h"

#include "mesh/gaze.h"
#include "mesh/locate.h"
#include "mesh/pinch.h"

typedef struct snapping {
    wp_gaze gaze;
    wp_place best;
} snapping;

static void see_edge(wp_gaze *gaze, wp_place place, double steps)
{
    WP_CONTAINER(gaze, snapping, gaze)->best = place;
    gaze->reach = steps;
}

/* Sets the gaze's ground and eye, if the position is on open ground. Shapes that the query avoids
 * are walls too, unless it is in one. */
static bool place_eye(wp_gaze *gaze, wp_position position)
{
    const wp_mesh *mesh = gaze->target;
    const wp_mesh *grounds[] = {mesh->bare, (const wp_mesh *)mesh->space.open_ground};
    for (size_t i = 0; i < WP_COUNT(grounds); i++) {
        if (!grounds[i]) {
            continue;
        }
        wp_location found = wp_locate(&grounds[i]->space, position, WP_ANY_COMPONENT);
        if (found.ground == WP_GROUND_WALKABLE) {
            gaze->ground = grounds[i];
            gaze->eye = wp_place_of(&found);
            return true;
        }
    }
    return false;
}

static bool is_in_sight(const wp_gaze *gaze, wp_place place)
{
    /* Two meshes settle one point of a wall at different spots, which that wall may come between.
     */
    if (wp_way_length(wp_way(gaze->eye.at, place.at)) <= 4 * WP_SLACK_STEPS) {
        return wp_places_share_floor(gaze->target, place, gaze->ground, gaze->eye);
    }
    wp_ray ray = {.from = gaze->eye, .to = place.at};
    return wp_mesh_cast(gaze->ground, &ray) &&
           wp_places_share_floor(gaze->target, place, gaze->ground,
                                 (wp_place){place.at, ray.polygon});
}

/* A position that is just inside a wall's corner may be put on either face. If `location` is on
 * one, it does not matter that the eye is on the other. */
static bool is_rounded_into_wall(const wp_gaze *gaze, wp_position position,
                                 const wp_location *location)
{
    const wp_mesh *ground = gaze->ground;
    wp_spot spot = wp_spot_near(wp_lattice_scale(&ground->lattice, position.point));
    return !wp_spots_equal(spot, gaze->eye.at) &&
           wp_distance(position.point, location->point) <=
               wp_mesh_allowance(&ground->space, position.point) &&
           wp_places_share_floor(gaze->target, wp_place_of(location), ground, gaze->eye);
}

bool wp_mesh_keep_in_sight(const wp_space *space, wp_position position, double distance,
                           wp_location *location)
{
    const wp_mesh *mesh = (const wp_mesh *)space->ground;
    snapping s = {{.target = mesh,
                   .reach = distance / mesh->lattice.step + WP_SLACK_STEPS,
                   .see_edge = see_edge},
                  {.polygon = WP_NONE}};
    if (!place_eye(&s.gaze, position) || is_rounded_into_wall(&s.gaze, position, location) ||
        is_in_sight(&s.gaze, wp_place_of(location))) {
        return true;
    }
    wp_gaze_around(&s.gaze);
    if (s.best.polygon == WP_NONE) {
        return false;
    }
    *location = wp_mesh_location(mesh, wp_mesh_off_pinch(mesh, s.best));
    return true;
}
