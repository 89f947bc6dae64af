/* A move that slides along the walls that it meets. */
#pragma once

#include "navmesh/navmesh.h"

/* A method of the space. The move heads for `to`. At a wall it follows that for as long as it
 * gets nearer, and from the wall's end heads for `to` again. It never travels further than the
 * straight move would have. */
wp_point wp_navmesh_slide(const wp_space *space, const wp_location *from, wp_point to);

/* The same from a place. `goal` is where to aim for `to`, as in wp_ray_aim. */
wp_poly_point wp_navmesh_slide_towards(const wp_navmesh *mesh, wp_poly_point from,
                                       wp_poly_point goal, wp_point to);
