/* The true shortest path across a mesh of uniform cost. */
#pragma once

#include "mesh/mesh.h"
#include "search/search.h"

wp_status wp_polyanya_start(const wp_mesh *mesh, wp_search *search);
