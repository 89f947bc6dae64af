/* The bounding volume hierarchy of a mesh's polygons.
 *
 * A patched mesh keeps the box tree of its base, and has a few more trees, its tiers, for the
 * polygons that have been made since. No tree ever changes: an entry is stale if its polygon has
 * gone or is younger than the tree. A new tier absorbs the tiers that are not much larger, so there
 * are few. This is the logarithmic method. (Bentley and Saxe, "Decomposable Searching Problems",
 * 1980.) */
#pragma once

#include "base/containers/sort.h"
#include "navmesh/navmesh.h"

/* A set of a mesh's polygons. Their indices are the keys, in ascending order. */
typedef wp_keyed_list wp_polygon_set;

/* For wp_navmesh_search alone. */
void wp_navmesh_search_tiers(const wp_navmesh *mesh, double limit, wp_box_measure *measure,
                             wp_item_visit *visit, void *context);

/* As wp_box_tree_search, in steps. The items are polygons. */
WP_INLINE void wp_navmesh_search(const wp_navmesh *mesh, double limit, wp_box_measure *measure,
                                 wp_item_visit *visit, void *context)
{
    if (mesh->is_patched) {
        wp_navmesh_search_tiers(mesh, limit, measure, visit, context);
    } else {
        wp_box_tree_search(&mesh->polygon_tree, limit, measure, visit, context);
    }
}

/* Appends the polygons that meet a box, in steps, or come within a step of it. It stops with
 * WP_TOO_MANY_VERTICES once the list has more than `most`. */
wp_status wp_navmesh_find_within(const wp_navmesh *mesh, const wp_box *box, size_t most,
                                 wp_keyed_list *found);

/* `all` starts empty. */
wp_status wp_navmesh_find_all(const wp_navmesh *mesh, wp_polygon_set *all);

/* Adds a tier for the polygons that the latest stitch has made. It may append other polygons to
 * `made`. */
wp_status wp_navmesh_add_tier(wp_navmesh *mesh, wp_keyed_list *made);
