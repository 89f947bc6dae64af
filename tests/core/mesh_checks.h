/* What must hold of every mesh, edited or not. */
#pragma once

#include "navmesh/navmesh.h"

/* Runs the validator on a mesh of any size, and checks its spatial index. `seed` is for the
 * message. */
void check_mesh(const wp_navmesh *mesh, uint64_t seed);

/* A hash of all that searches read. */
uint64_t mesh_fingerprint(const wp_navmesh *mesh);
