/* The true shortest path across a mesh of uniform cost, for a search that has goals or links. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/search.h"

wp_status wp_seek_start(const wp_navmesh *mesh, wp_search *search);
