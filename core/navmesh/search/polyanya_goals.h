/* Polyanya to a set of goals, or with links. It finds the true shortest path on a mesh of uniform
 * cost. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/search.h"

wp_status wp_polyanya_goals_start(const wp_navmesh *mesh, wp_search *search);
