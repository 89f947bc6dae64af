#include "navmesh/query/snap.h"

#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"
#include "navmesh/query/visibility_walk.h"

typedef struct snapping {
    wp_visibility_walk walk;
    wp_poly_point best;
} snapping;

static void on_border(wp_visibility_walk *walk, wp_poly_point point, double steps)
{
    WP_CONTAINER(walk, snapping, walk)->best = point;
    walk->reach = steps;
}

/* Sets the walk's ground and eye, if the position is on open ground. Shapes that the query avoids
 * count as walls too, unless the position is inside one. */
static bool place_eye(wp_visibility_walk *walk, wp_position position)
{
    const wp_navmesh *mesh = walk->target;
    const wp_navmesh *grounds[] = {mesh->uneroded, (const wp_navmesh *)mesh->space.open_ground};
    for (size_t i = 0; i < WP_COUNT(grounds); i++) {
        if (!grounds[i]) {
            continue;
        }
        wp_location found = wp_locate(&grounds[i]->space, position, WP_ANY_COMPONENT);
        if (found.ground == WP_GROUND_WALKABLE) {
            walk->ground = grounds[i];
            walk->eye = wp_poly_point_of(&found);
            return true;
        }
    }
    return false;
}

static bool is_in_sight(const wp_visibility_walk *walk, wp_poly_point point)
{
    /* Two meshes may round one point of a wall to different lattice points, and the wall may then
     * come between the two. */
    if (wp_vector_length(wp_vector(walk->eye.at, point.at)) <= 4 * WP_SLACK_STEPS) {
        return wp_poly_points_share_floor(walk->target, point, walk->ground, walk->eye);
    }
    wp_ray ray = {.from = walk->eye, .to = point.at};
    return wp_navmesh_cast(walk->ground, &ray) &&
           wp_poly_points_share_floor(walk->target, point, walk->ground,
                                      (wp_poly_point){point.at, ray.polygon});
}

/* A position that is just inside a wall's corner may be located on either face of the wall. If
 * `location` is on one face, it does not matter that the eye is on the other. */
static bool is_rounded_into_wall(const wp_visibility_walk *walk, wp_position position,
                                 const wp_location *location)
{
    const wp_navmesh *ground = walk->ground;
    wp_fixed_point at = wp_fixed_round(wp_lattice_scale(&ground->lattice, position.point));
    return !wp_fixed_equal(at, walk->eye.at) &&
           wp_distance(position.point, location->point) <=
               wp_navmesh_allowance(&ground->space, position.point) &&
           wp_poly_points_share_floor(walk->target, wp_poly_point_of(location), ground, walk->eye);
}

bool wp_navmesh_keep_in_sight(const wp_space *space, wp_position position, double distance,
                              wp_location *location)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space->ground;
    snapping s = {{.target = mesh,
                   .reach = distance / mesh->lattice.step + WP_SLACK_STEPS,
                   .on_border = on_border},
                  {.polygon = WP_NONE}};
    if (!place_eye(&s.walk, position) || is_rounded_into_wall(&s.walk, position, location) ||
        is_in_sight(&s.walk, wp_poly_point_of(location))) {
        return true;
    }
    wp_visibility_walk_around(&s.walk);
    if (s.best.polygon == WP_NONE) {
        return false;
    }
    *location = wp_navmesh_location(mesh, wp_navmesh_off_pinch(mesh, s.best));
    return true;
}
