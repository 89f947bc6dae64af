/* A move that slides along the walls that it meets. */
#pragma once

#include "navmesh/navmesh.h"

/* A flat mesh's form of the `slide` method. The move heads for `to`. At a wall, it follows the wall
 * for as long as that brings it nearer, and from the wall's end it heads for `to` again. It never
 * travels further than the straight move would have. */
wp_point wp_navmesh_slide(const wp_space *space, const wp_location *from, wp_point to);

/* Slides from a point of the mesh. `goal` is the ray's target for `to`, as in wp_ray_aim. */
wp_poly_point wp_navmesh_slide_towards(const wp_navmesh *mesh, wp_poly_point from,
                                       wp_poly_point goal, wp_point to);
