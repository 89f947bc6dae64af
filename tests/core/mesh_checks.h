/* What must hold of every mesh, edited or not. */
#pragma once

#include "navmesh/navmesh.h"

/* Its polygons, joins, corners, labels, index and area. `seed` is for the message. */
void check_mesh(const wp_navmesh *mesh, uint64_t seed);

/* A hash of all that searches read. */
uint64_t mesh_fingerprint(const wp_navmesh *mesh);
