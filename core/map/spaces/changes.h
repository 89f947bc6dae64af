/* Where the ground of a grid or a mesh map differs between two versions. */
#pragma once

#include "map/map.h"
#include "navmesh/edit/repair.h"

/* With more changes than this, a mesh is built whole. */
enum {
    WP_MOST_CHANGES = 1024
};

typedef struct wp_changes {
    size_t most_boxes;   /* set by the caller; the rest starts zeroed */
    wp_boxes boxes;      /* in the lattice units of the map's mesh */
    size_t vertex_count; /* of the shapes that have come or gone; on a grid, the cells */
} wp_changes;

/* Finds the boxes where two versions differ. `map` must have come from `before` by edits, and
 * `mesh` may be that of either. A cell has not changed if `open`, which may be NULL, blocks both
 * its terrains. Returns WP_TOO_MANY_VERTICES if there are too many boxes. The caller frees the
 * boxes, even after a failure. */
wp_status wp_changes_find(wp_changes *changes, const wp_map *before, const wp_map *map,
                          const wp_navmesh *mesh, const bool *open);

/* Adds a box in the mesh's units, unless it is wholly off the map. */
wp_status wp_changes_add_box(wp_changes *changes, wp_box box, const wp_navmesh *mesh);

/* Adds the box of each feature in the same way. */
wp_status wp_changes_add(wp_changes *changes, const wp_feature_list *features,
                         const wp_navmesh *mesh);
