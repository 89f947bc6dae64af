/* Checks of what must hold of every complete mesh, whether it was built whole or edited. */
#pragma once

#include "navmesh/navmesh.h"

/* Checks the twins, convexity, reflex vertices, components and area. Returns the text of the first
 * condition that fails, or NULL. It allocates nothing, and takes time in the size of the mesh. */
const char *wp_navmesh_find_fault(const wp_navmesh *mesh);

/* Aborts if the mesh has a fault. It does nothing unless assertions are on, and it skips a large
 * mesh, so that the time of a repair does not grow with the map. */
void wp_navmesh_validate(const wp_navmesh *mesh);
