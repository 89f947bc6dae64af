/* Carving a map's features into its source mesh, which was imported or baked. */
#pragma once

#include "map/spaces/changes.h"

/* Makes the mesh of a version of the map, at radius 0. `open` says which terrains are walkable.
 * The `extra` shapes lie over the features, and their terrains are paints. */
wp_status wp_carve_features(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *source,
                            const bool *open, const wp_shapes *extra, const wp_build *build);

/* Makes the same mesh by repairing `old`, the mesh of a version that differs only within
 * `changes`. It fails as wp_navmesh_repair does. */
wp_status wp_carve_features_again(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *source,
                                  const bool *open, const wp_shapes *extra, const wp_build *build,
                                  const wp_navmesh *old, const wp_boxes *changes);
