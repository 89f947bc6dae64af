/* The features of a map that was uploaded as a mesh, or baked into one, carved into that. */
#pragma once

#include "map/spaces/changes.h"

/* The mesh of any version, without a radius. `open` says which terrains are. The `extra` shapes lie
 * over the features, and their terrains are paints. */
wp_status wp_carve_features(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *ready,
                            const bool *open, const wp_shapes *extra, const wp_build *build);

/* The same, from the mesh of a version that differs within `changes`. It fails as wp_navmesh_repair
 * does. */
wp_status wp_carve_features_again(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *ready,
                                  const bool *open, const wp_shapes *extra, const wp_build *build,
                                  const wp_navmesh *old, const wp_boxes *changes);
