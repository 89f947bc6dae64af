/* The classic searches on a mesh: find a corridor of polygons, then pull the way through it taut.
 * The corridor is chosen by points on its sides, so it need not be the best. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/search.h"

wp_status wp_portals_start(const wp_navmesh *mesh, wp_search *search);
