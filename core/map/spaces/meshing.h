/* A map's navigation mesh. */
#pragma once

#include "map/map.h"

/* Which mesh of a grid or a mesh map is meant. */
typedef struct wp_meshing {
    const wp_map *map;
    const bool *open; /* for each terrain, whether it is walkable */
    double radius;
    const wp_build *build;
    bool is_in_world; /* on a grid map */
} wp_meshing;

/* Builds the mesh. Its components may be stale if features were carved into a source mesh. */
wp_status wp_navmesh_of_map(wp_space **space, const wp_meshing *asked);

/* Makes the same mesh by repairing `old`, the mesh of `before`, which is an ancestor of the map.
 * `old` must have the same radius and units, and an `open` that agrees on every terrain that
 * both versions use. The result is `old` itself if nothing differs. */
wp_status wp_navmesh_of_edited_map(wp_space **space, const wp_meshing *asked, const wp_map *before,
                                   const wp_space *old);

/* A cheap estimate of whether that repair will take a few milliseconds at most. */
bool wp_navmesh_repair_is_brief(const wp_map *before, const wp_map *map, const wp_space *old,
                                double radius);

/* See wp_navmesh_avoid. */
wp_status wp_navmesh_with_obstacles(wp_space **space, const wp_meshing *asked, const wp_space *old,
                                    const wp_query_overlay *overlay);
