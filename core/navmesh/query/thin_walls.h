/* Keeps the points that are given to users clear of walls that rounding could take them through.
 *
 * A wall is thin where other ground lies behind it within the allowance for rounding (see
 * geometry/rounding.h). A pinch is such a point too. A point beside a thin wall is moved into its
 * own ground until every rounding of it is located there. Points on other walls stay exact. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/path.h"

/* The `secure` method of a mesh. The position must not lie exactly on a wall that has no thickness,
 * which wp_navmesh_off_pinch sees to. */
wp_position wp_navmesh_secure(const wp_space *space, wp_position position);

/* Does the same to each point of a path on the mesh `space`, other than `from` and `to`, which are
 * the user's own. Its segments stay clear, and its length and cost stay as they are. */
void wp_navmesh_secure_path(const wp_space *space, wp_path *path, wp_point from, wp_point to);
