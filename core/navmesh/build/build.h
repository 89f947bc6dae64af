/* Builds a whole mesh from an outline, or from another mesh and a radius. */
#pragma once

#include "base/build.h"
#include "navmesh/navmesh.h"

typedef struct wp_navmesh_plan {
    wp_lattice lattice;
    wp_box bounds;
    /* The outline's paints are terrains, or WP_NO_PAINT where they block. The build changes it, and
     * the caller still frees it. */
    wp_outline outline;
} wp_navmesh_plan;

wp_status wp_navmesh_build(wp_navmesh **built, wp_navmesh_plan *plan, const wp_build *build);

/* Builds the mesh for an agent with a radius. The floors of `uneroded` must not overlap. */
wp_status wp_navmesh_erode_flat(wp_navmesh **built, const wp_navmesh *uneroded, double radius,
                                const wp_build *build);

/* Returns WP_FLOORS_OVERLAP if the mesh's floors overlap, since moving its walls would merge
 * them. */
wp_status wp_navmesh_check_single_floor(const wp_navmesh *mesh, const wp_build *build);
