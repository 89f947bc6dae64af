/* The navmesh as a space: its table of methods, which joins the queries and searches to the data.
 *
 * Where a method differs between a flat mesh and a level, space.c chooses. */
#pragma once

#include "navmesh/navmesh.h"

/* Makes an empty mesh, or returns NULL when memory runs out. The caller adds vertices and polygons,
 * joins their half-edges, and calls wp_navmesh_complete. It may release the mesh at any point. */
wp_navmesh *wp_navmesh_create(const wp_lattice *lattice, wp_box bounds);

/* The `check` method of a mesh, and of a network on one. */
wp_status wp_navmesh_check_goals(const wp_space *space, const wp_path_options *options);
