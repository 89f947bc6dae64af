#include "mesh/build.h"

#include "geometry/overlay.h"
#include "mesh/borders.h"
#include "mesh/merge.h"

static wp_status fill(wp_mesh *mesh, wp_outline *outline, const wp_build *build)
{
    /* What one layer hides of another would leave vertices that nothing needs. */
    WP_TRY(outline->paints.count > 1 ? wp_outline_simplify(outline, build) : WP_OK);
    WP_TRY(wp_mesh_add_outline(mesh, outline, false, build));
    return wp_mesh_complete(mesh);
}

wp_status wp_mesh_build(wp_mesh **built, wp_mesh_plan *plan, const wp_build *build)
{
    wp_mesh *mesh = wp_mesh_create(&plan->lattice, plan->bounds);
    WP_NEED(mesh);
    return wp_mesh_deliver(built, mesh, fill(mesh, &plan->outline, build));
}

wp_status wp_mesh_shrink(wp_mesh **built, const wp_mesh *bare, double radius, const wp_build *build)
{
    wp_mesh_plan plan = {bare->lattice, bare->bounds};
    wp_polygon_set all = {0};
    wp_status status = wp_mesh_find_all(bare, &all);
    if (status == WP_OK) {
        status = wp_mesh_trace_shrunk(&plan.outline, bare, &all, radius, build);
    }
    WP_ARRAY_FREE(&all);
    if (status == WP_OK) {
        status = wp_mesh_build(built, &plan, build);
    }
    if (status == WP_OK) {
        (*built)->bare = wp_shared_retain(bare);
        wp_mesh_count_memory(*built);
    }
    wp_outline_free(&plan.outline);
    return status;
}

wp_status wp_mesh_check_single_floor(const wp_mesh *mesh, const wp_build *build)
{
    wp_polygon_set all = {0};
    wp_outline walls = {0};
    wp_outline covered = {0};
    wp_status status = wp_mesh_find_all(mesh, &all);
    if (status == WP_OK) {
        status = wp_mesh_add_borders(&walls, mesh, &all);
    }
    if (status == WP_OK) {
        status = wp_outline_resolve(&covered, &walls, build);
    }
    wp_int128 twice_area = 0;
    for (size_t i = 0; i < covered.segments.count; i++) {
        const wp_segment *segment = &covered.segments.items[i];
        twice_area += segment->layer == 0 ? wp_cross(segment->from, segment->to) : 0;
    }
    WP_ARRAY_FREE(&all);
    wp_outline_free(&walls);
    wp_outline_free(&covered);
    double area = wp_lattice_area(&mesh->lattice, twice_area);
    return status == WP_OK && area < mesh->area * (1 - 1e-6) ? WP_FLOORS_OVERLAP : status;
}
