/* Lays a path that was found in plan view on a level's surface. */
#pragma once

#include "navmesh/navmesh.h"

/* Sets the points of an empty path. `turns` lead by clear lines from `from` towards `to`, as for
 * wp_navmesh_finish_path. Between the turns, the path gets a point wherever the slope changes, and
 * two where there is a step. With `with_crossings`, it also gets a point on each edge that it
 * crosses. */
wp_status wp_navmesh_add_path_heights(const wp_navmesh *mesh, const wp_poly_points *turns,
                                      const wp_location *from, const wp_location *to,
                                      bool with_crossings, wp_path *path);
