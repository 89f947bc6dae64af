/* The index of a mesh of uniform cost without links.
 *
 * A shortest path is a clear line, or else goes to a corner that the start sees, on from corner to
 * corner, and from the last to the goal. The corners that an end sees are looked up by its polygon
 * (visibility_graph.h), and the ways between corners by their labels (mesh_labels.h). (After Du,
 * Shen and Cheema, "Ultrafast Euclidean Shortest Path Computation Using Hub Labeling", 2023.) */
#pragma once

#include "search/index.h"

wp_index_build wp_navmesh_index_build;
