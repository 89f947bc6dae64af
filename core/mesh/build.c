#include "mesh/build.h"

#include "geometry/offset.h"
#include "mesh/merge.h"

/* The walls move in; the regions stay where they are. */
static wp_status apply_radius(wp_mesh *mesh, wp_mesh_plan *plan, const wp_build *build)
{
    WP_TRY(wp_outline_add_layers(&mesh->walls, &plan->outline, 0, 0));
    wp_outline shrunk = {0};
    wp_status status = wp_outline_add_layers(&shrunk, &plan->outline, 0, 0);
    if (status == WP_OK) {
        status = wp_outline_shrink(&shrunk, plan->radius / plan->lattice.step, build);
    }
    if (status == WP_OK) {
        status = wp_outline_add_layers(&shrunk, &plan->outline, 1, UINT32_MAX);
    }
    wp_outline_free(&plan->outline);
    plan->outline = shrunk;
    return status == WP_OK && shrunk.paints.count > 1 ? wp_outline_simplify(&plan->outline, build)
                                                      : status;
}

static wp_status fill(wp_mesh *mesh, wp_mesh_plan *plan, const wp_build *build)
{
    if (!plan->is_plain) {
        WP_TRY(wp_outline_simplify(&plan->outline, build));
    }
    if (plan->radius > 0) {
        WP_TRY(apply_radius(mesh, plan, build));
    }
    wp_overlay overlay;
    wp_status status = wp_overlay_create(&overlay, &plan->outline, build);
    if (status == WP_OK) {
        status = wp_mesh_merge(mesh, &overlay);
    }
    wp_overlay_free(&overlay);
    return status == WP_OK ? wp_mesh_complete(mesh) : status;
}

wp_status wp_mesh_build(wp_space **space, wp_mesh_plan *plan, const wp_build *build)
{
    wp_mesh *mesh = wp_mesh_create(&plan->lattice, plan->bounds);
    return mesh ? wp_space_deliver(space, &mesh->space, fill(mesh, plan, build)) : WP_NO_MEMORY;
}
