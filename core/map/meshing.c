#include "map/meshing.h"

#include "map/convert.h"
#include "mesh/merge.h"

/* Moving the walls of a mesh whose floors overlap would merge the floors. */
static wp_status check_single_floor(const wp_mesh *mesh, const wp_outline *walls,
                                    const wp_build *build)
{
    wp_overlay overlay;
    wp_status status = wp_overlay_create(&overlay, walls, build);
    const wp_triangulation *t = &overlay.triangles;
    wp_int128 twice_area = 0;
    for (uint32_t edge = 0; status == WP_OK && edge < t->edge_count; edge++) {
        if (overlay.paints[edge] != WP_NO_PAINT) {
            twice_area += wp_cross(wp_edge_origin(t, edge), wp_edge_origin(t, wp_twin(edge)));
        }
    }
    wp_overlay_free(&overlay);
    double area = wp_lattice_area(&mesh->lattice, twice_area);
    return status == WP_OK && area < mesh->area * (1 - 1e-6) ? WP_FLOORS_OVERLAP : status;
}

static wp_status plan_mesh(wp_mesh_plan *plan, const wp_map *map, const bool *open,
                           const wp_build *build)
{
    if (map->kind == WP_MAP_GRID) {
        return wp_trace_cells(plan, &map->cells, open, build);
    }
    const wp_mesh *ready = (const wp_mesh *)map->ready;
    plan->lattice = ready ? ready->lattice : map->world->lattice;
    plan->bounds = map->bounds;
    WP_TRY(wp_outline_add_layers(&plan->outline, ready ? &ready->walls : &map->world->outline, 0,
                                 UINT32_MAX));
    if (ready) {
        WP_NEED(WP_PUSH(&plan->outline.paints, WP_TERRAIN_OPEN));
        WP_TRY(check_single_floor(ready, &plan->outline, build));
    }
    uint16_t *paints = plan->outline.paints.items;
    for (size_t i = 0; i < plan->outline.paints.count; i++) {
        paints[i] = open[paints[i]] ? paints[i] : WP_NO_PAINT;
    }
    /* A world's rings may still hide one another, which matters only to a radius. */
    plan->is_plain =
        plan->outline.paints.count == 1 && paints[0] != WP_NO_PAINT && (ready || plan->radius == 0);
    return WP_OK;
}

wp_status wp_mesh_of_map(wp_space **space, const wp_map *map, const bool *open, double radius,
                         const wp_build *build)
{
    if (map->ready && radius == 0 && open[WP_TERRAIN_OPEN]) {
        *space = wp_space_retain(map->ready);
        return WP_OK;
    }
    wp_mesh_plan plan = {.radius = radius};
    wp_status status = plan_mesh(&plan, map, open, build);
    if (status == WP_OK) {
        status = wp_mesh_build(space, &plan, build);
    }
    wp_outline_free(&plan.outline);
    return status;
}
