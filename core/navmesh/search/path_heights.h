/* Lays a path that was found in plan view on a level's surface. */
#pragma once

#include "navmesh/navmesh.h"

/* Sets the points and heights of a path that has none. `turns` lead by clear lines from `from`
 * towards `to`, as for wp_navmesh_finish_path. Between them it gets a point wherever the slope
 * changes, two where there is a step, and `with_crossings` one on each edge that it passes. */
wp_status wp_navmesh_add_path_heights(const wp_navmesh *mesh, const wp_poly_points *turns,
                                      const wp_location *from, const wp_location *to,
                                      bool with_crossings, wp_path *path);
