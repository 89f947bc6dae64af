/* A map's navigation mesh. */
#pragma once

#include "map/map.h"

/* The mesh of any version of a grid or a mesh map. `open` says which terrains are. It may be
 * coarse, where features lie on a ready mesh. */
wp_status wp_mesh_of_map(wp_space **space, const wp_map *map, const bool *open, double radius,
                         const wp_build *build);

/* The same, by repairing `old`: the mesh of `before`, an ancestor of `map`, for the same radius and
 * an `open` that agrees on every terrain that both use. It is `old` again if nothing differs. */
wp_status wp_mesh_of_edited_map(wp_space **space, const wp_map *map, const bool *open,
                                double radius, const wp_build *build, const wp_map *before,
                                const wp_space *old);

/* A cheap estimate of whether that repair will take a few milliseconds at most. */
bool wp_mesh_repair_is_brief(const wp_map *before, const wp_map *map, const wp_space *old,
                             double radius);
