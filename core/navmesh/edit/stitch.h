/* Edits a mesh by removing some polygons, the cavity, and stitching a patch in their place. */
#pragma once

#include "navmesh/poly_bvh.h"

/* Makes a patched mesh that shares everything with `old` except its uneroded mesh. It may be
 * stitched until it is shared, and wp_navmesh_count_memory must be called before then. */
wp_status wp_navmesh_begin_edit(wp_navmesh **edited, const wp_navmesh *old);

/* Whether the mesh has been edited so much that the next edit will start by packing it. */
bool wp_navmesh_needs_compaction(const wp_navmesh *mesh);

/* The patch is a mesh that has not been completed. A seam is an edge where the cavity is joined to
 * the rest of the mesh. For each seam the patch must have a wall with the same ends and origin, or
 * else this returns WP_GEOMETRY_FAILED. After a failure, `mesh` can only be released. */
wp_status wp_navmesh_stitch(wp_navmesh *mesh, const wp_polygon_set *cavity,
                            const wp_navmesh *patch);

/* Lists a patch's walls, to be found by their ends and their polygons' origins. */
wp_status wp_patch_list_walls(const wp_navmesh *patch, wp_keyed_list *walls);

/* Returns the listed wall with these ends and this origin, or WP_NONE. */
uint32_t wp_patch_find_wall(const wp_navmesh *patch, const wp_keyed_list *walls,
                            wp_fixed_point from, wp_fixed_point to, uint32_t origin);
