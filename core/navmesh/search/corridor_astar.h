/* A* and its relatives on a mesh: they find a corridor of polygons, and then pull the path through
 * it taut.
 *
 * The corridor is chosen by the distances between points on its portals, so it need not be the
 * best. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/search.h"

wp_status wp_corridor_astar_start(const wp_navmesh *mesh, wp_search *search);
