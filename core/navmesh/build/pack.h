/* The last stage of making a mesh: deriving what searches need, and renumbering its parts. */
#pragma once

#include "navmesh/navmesh.h"

/* Derives the reflex vertices, dead ends, components and box tree from the joined polygons. */
wp_status wp_navmesh_complete(wp_navmesh *mesh);

/* Makes a complete mesh of the same polygons and joins, with no gaps in its indices. Polygons share
 * a vertex where they are joined around it. `mesh` may be patched, or not yet complete. */
wp_status wp_navmesh_pack(wp_navmesh **packed, const wp_navmesh *mesh);
