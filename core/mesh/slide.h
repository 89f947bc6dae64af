/* A move that slides along the walls that it meets. */
#pragma once

#include "mesh/mesh.h"

/* A method of the space. The move heads for `to`. At a wall it follows that for as long as it
 * gets nearer, and from the wall's end heads for `to` again. It never travels further than the
 * straight move would have. */
wp_point wp_mesh_slide(const wp_space *space, const wp_movement *movement, const wp_location *from,
                       wp_point to);

/* The same from a place. `goal` is where to aim for `to`, as in wp_ray_aim. */
wp_place wp_mesh_slide_towards(const wp_mesh *mesh, wp_place from, wp_place goal, wp_point to);
