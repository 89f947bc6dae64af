/* Raycasts between users' points, which have been rounded.
 *
 * A path touches the vertices that it turns at, so once its points are rounded its lines may clip
 * those vertices. Such a line counts as clear if it is clear when bent around the vertices that lie
 * within the rounding allowance of it. Each part is cast exactly, so no wall is crossed. */
#pragma once

#include "navmesh/query/ray.h"

/* Takes a ray towards a walkable point that a wall has stopped. If the ray only grazes walls, this
 * marks it as having arrived. */
void wp_navmesh_excuse_graze(const wp_navmesh *mesh, wp_ray *ray);

/* Moves a path's points onto the mesh, and adds the vertices that its lines graze. It sets
 * `blocked_at` to the index of the first segment that is still not clear, or to SIZE_MAX. */
wp_status wp_navmesh_mend_path(const wp_navmesh *mesh, wp_path *path, size_t *blocked_at,
                               const wp_cancel *cancel);

/* Describes what a ray has hit, once it has been cast towards `to`. */
wp_hit wp_ray_hit(const wp_navmesh *mesh, const wp_ray *ray, wp_point to);

/* Sets and casts the ray between two points. Returns false if `from` is not walkable. */
bool wp_navmesh_cast_between(const wp_navmesh *mesh, wp_point from, wp_point to, wp_ray *ray);

/* A flat mesh's form of the `raycast` method. */
wp_hit wp_navmesh_raycast(const wp_space *space, wp_point from, wp_point to);
