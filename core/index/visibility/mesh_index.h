/* The index of a mesh that has uniform costs and no links.
 *
 * A shortest path is either a clear line, or goes to a reflex vertex that the start sees, on
 * through other reflex vertices, and from the last of them to the goal. The vertices that an end
 * sees are looked up by its polygon (visibility_graph.h), and the paths between vertices by their
 * hub labels (mesh_labels.h). (After Du, Shen and Cheema, "Ultrafast Euclidean Shortest Path
 * Computation Using Hub Labeling", 2023.) */
#pragma once

#include "search/index.h"

wp_index_build wp_navmesh_index_build;
