/* Lines between rounded points.
 *
 * A path touches the corners that it turns at, so once its points are rounded its lines may clip
 * those. Such a line counts as clear if it is so when it is bent around the vertices that are
 * within the allowance for rounding of it. Each part is cast exactly, so no wall is crossed. */
#pragma once

#include "navmesh/query/ray.h"

/* For a ray to a walkable fixed point that a wall has stopped. If it only grazes walls, it is made
 * one that has arrived. */
void wp_navmesh_excuse_graze(const wp_navmesh *mesh, wp_ray *ray);

/* Moves a path's points onto the mesh, and adds the vertices that its lines graze. If one of its
 * segments is not clear even so, it sets `blocked_at` to that one's index; otherwise to SIZE_MAX.
 */
wp_status wp_navmesh_mend_path(const wp_navmesh *mesh, wp_path *path, size_t *blocked_at,
                               const wp_cancel *cancel);

/* What a ray that has been cast towards `to` has met. */
wp_hit wp_ray_hit(const wp_navmesh *mesh, const wp_ray *ray, wp_point to);

/* The ray between two points, cast. False if `from` is not walkable. */
bool wp_navmesh_cast_between(const wp_navmesh *mesh, wp_point from, wp_point to, wp_ray *ray);

/* A method of the space. */
wp_hit wp_navmesh_raycast(const wp_space *space, wp_point from, wp_point to);
