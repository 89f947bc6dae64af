/* The obstacles that repel the gravity walker, each as the circle around it. */
#pragma once

#include "geometry/box_tree.h"
#include "navmesh/navmesh.h"

typedef struct wp_circle {
    wp_point centre;
    double radius;
} wp_circle;

/* A reference-counted object. */
typedef struct wp_repellers {
    WP_ARRAY(wp_circle) circles;
    wp_box_tree tree; /* the boxes within which each circle repels */
} wp_repellers;

/* The obstacles are the shapes that the options name or, with no `features`, the holes in the mesh.
 * A circle's centre is the middle of its obstacle's bounding box. */
wp_status wp_repellers_create(wp_repellers **created, const wp_navmesh *mesh,
                              const wp_path_options *options);

/* The mean of the repulsions that reach a point. It adds to `work`. */
wp_point wp_repulsion_at(const wp_repellers *repellers, const wp_walk_options *options,
                         wp_point point, int64_t *work);
