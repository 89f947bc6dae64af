/* Numbering a mesh afresh. */
#pragma once

#include "navmesh/navmesh.h"

/* Makes a complete mesh of the same polygons and joins, with no gaps in its numbers. Polygons share
 * a vertex where they are joined around it. `mesh` may be coarse, or not yet complete. */
wp_status wp_navmesh_pack(wp_navmesh **packed, const wp_navmesh *mesh);
