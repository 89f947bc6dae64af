#include "navmesh/build/build.h"

#include "geometry/polygon/arrangement.h"
#include "navmesh/build/borders.h"
#include "navmesh/build/merge.h"
#include "navmesh/build/pack.h"
#include "navmesh/space.h"

static wp_status fill(wp_navmesh *mesh, wp_outline *outline, const wp_build *build)
{
    /* Without simplifying, the parts that one layer hides would leave needless vertices. */
    if (outline->paints.count > 1) {
        WP_TRY(wp_outline_simplify(outline, build));
    }
    WP_TRY(wp_navmesh_add_outline(mesh, outline, false, build));
    return wp_navmesh_complete(mesh);
}

wp_status wp_navmesh_build(wp_navmesh **built, wp_navmesh_plan *plan, const wp_build *build)
{
    wp_navmesh *mesh = wp_navmesh_create(&plan->lattice, plan->bounds);
    WP_TRY_ALLOC(mesh);
    return wp_navmesh_deliver(built, mesh, fill(mesh, &plan->outline, build));
}

wp_status wp_navmesh_erode_flat(wp_navmesh **built, const wp_navmesh *uneroded, double radius,
                                const wp_build *build)
{
    wp_navmesh_plan plan = {uneroded->lattice, uneroded->bounds};
    wp_polygon_set all = {0};
    wp_status status = wp_navmesh_find_all(uneroded, &all);
    if (status == WP_OK) {
        status = wp_navmesh_trace_eroded(&plan.outline, uneroded, &all, radius, build);
    }
    WP_ARRAY_FREE(&all);
    if (status == WP_OK) {
        status = wp_navmesh_build(built, &plan, build);
    }
    if (status == WP_OK) {
        (*built)->uneroded = wp_ref_retain(uneroded);
        wp_navmesh_count_memory(*built);
    }
    wp_outline_free(&plan.outline);
    return status;
}

wp_status wp_navmesh_check_single_floor(const wp_navmesh *mesh, const wp_build *build)
{
    wp_polygon_set all = {0};
    wp_outline walls = {0};
    wp_outline covered = {0};
    wp_status status = wp_navmesh_find_all(mesh, &all);
    if (status == WP_OK) {
        status = wp_navmesh_add_borders(&walls, mesh, &all);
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
