/* Building a mesh whole. */
#pragma once

#include "base/build.h"
#include "mesh/mesh.h"

typedef struct wp_mesh_plan {
    wp_lattice lattice;
    wp_box bounds;
    /* Its paints are terrains, or WP_NO_PAINT where they block. It is changed, and the caller
     * still frees it. */
    wp_outline outline;
} wp_mesh_plan;

wp_status wp_mesh_build(wp_mesh **built, wp_mesh_plan *plan, const wp_build *build);

/* Builds what a radius leaves of a mesh, whose floors must not overlap. */
wp_status wp_mesh_shrink(wp_mesh **built, const wp_mesh *bare, double radius,
                         const wp_build *build);

/* WP_FLOORS_OVERLAP if they do. Moving its walls would then merge them. */
wp_status wp_mesh_check_single_floor(const wp_mesh *mesh, const wp_build *build);
