/* Building a mesh from an outline. */
#pragma once

#include "base/build.h"
#include "mesh/mesh.h"

typedef struct wp_mesh_plan {
    wp_lattice lattice;
    wp_box bounds;
    /* Its paints are terrains, or WP_NO_PAINT where they block. It is changed, and the caller
     * still frees it. */
    wp_outline outline;
    bool is_plain; /* it has only layer 0, in rings that each are a real wall */
    double radius;
} wp_mesh_plan;

wp_status wp_mesh_build(wp_space **space, wp_mesh_plan *plan, const wp_build *build);
