/* Building a mesh whole. */
#pragma once

#include "base/build.h"
#include "navmesh/navmesh.h"

typedef struct wp_navmesh_plan {
    wp_lattice lattice;
    wp_box bounds;
    /* Its paints are terrains, or WP_NO_PAINT where they block. It is changed, and the caller
     * still frees it. */
    wp_outline outline;
} wp_navmesh_plan;

wp_status wp_navmesh_build(wp_navmesh **built, wp_navmesh_plan *plan, const wp_build *build);

/* Builds what a radius leaves of a mesh, whose floors must not overlap. */
wp_status wp_navmesh_erode_flat(wp_navmesh **built, const wp_navmesh *uneroded, double radius,
                                const wp_build *build);

/* WP_FLOORS_OVERLAP if they do. Moving its walls would then merge them. */
wp_status wp_navmesh_check_single_floor(const wp_navmesh *mesh, const wp_build *build);
