/* Editing a mesh: some polygons, the cavity, are taken out, and a patch is sewn in their place. */
#pragma once

#include "navmesh/poly_bvh.h"

/* Makes a coarse mesh that shares everything with `old`, but has no bare mesh. It may be stitched
 * until it is shared, and then needs wp_navmesh_count_memory. */
wp_status wp_navmesh_begin_edit(wp_navmesh **edited, const wp_navmesh *old);

/* Whether so much has been edited that the next edit starts by packing it. */
bool wp_navmesh_needs_compaction(const wp_navmesh *mesh);

/* The patch is a mesh that has not been completed. For each seam, where the cavity is joined to the
 * rest, it must have a wall with the same ends and origin: or else WP_GEOMETRY_FAILED. After a
 * failure `mesh` is fit only to be released. */
wp_status wp_navmesh_stitch(wp_navmesh *mesh, const wp_polygon_set *cavity,
                            const wp_navmesh *patch);

/* Lists a patch's walls, to be found by their ends and their polygons' origins. */
wp_status wp_patch_list_walls(const wp_navmesh *patch, wp_keyed_list *walls);

/* One of them, or WP_NONE. */
uint32_t wp_patch_find_wall(const wp_navmesh *patch, const wp_keyed_list *walls,
                            wp_fixed_point from, wp_fixed_point to, uint32_t origin);
