#include "map/meshing.h"

#include "geometry/clipping.h"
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

static wp_status add_features(wp_mesh_plan *plan, const wp_map *map, const wp_build *build)
{
    wp_clipping clipping = {&plan->lattice, map->bounds, build->cancel, &plan->outline};
    wp_feature_list list = {0};
    wp_status status = wp_features_within(&map->features, NULL, &list);
    for (size_t i = 0; status == WP_OK && i < 2 * list.count; i++) {
        const wp_feature *feature = list.items[i % list.count];
        bool is_obstacle = feature->kind == WP_FEATURE_OBSTACLE;
        wp_shape shape = feature->shape;
        shape.terrain = is_obstacle ? WP_NO_PAINT : shape.terrain;
        uint8_t flaws = 0;
        if (is_obstacle == (i >= list.count)) {
            status = wp_clip_shapes(&clipping, &shape, 1, WP_ROLE_REGION, &flaws);
        }
    }
    WP_ARRAY_FREE(&list);
    return status;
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
    bool is_edited = ready || !wp_features_are_shared(&map->features, &map->world->features);
    if (!ready && is_edited) {
        wp_clipping clipping = {&plan->lattice, map->bounds, build->cancel, &plan->outline};
        uint8_t flaws = 0;
        WP_NEED(WP_PUSH(&plan->outline.paints, WP_TERRAIN_OPEN));
        WP_TRY(wp_clip_shapes(&clipping, &map->world->boundary, 1, WP_ROLE_BOUNDARY, &flaws));
    } else {
        WP_TRY(wp_outline_add_layers(&plan->outline, ready ? &ready->walls : &map->world->outline,
                                     0, UINT32_MAX));
    }
    if (ready) {
        WP_NEED(WP_PUSH(&plan->outline.paints, WP_TERRAIN_OPEN));
        WP_TRY(check_single_floor(ready, &plan->outline, build));
    }
    WP_TRY(is_edited ? add_features(plan, map, build) : WP_OK);
    uint16_t *paints = plan->outline.paints.items;
    for (size_t i = 0; i < plan->outline.paints.count; i++) {
        paints[i] = paints[i] != WP_NO_PAINT && open[paints[i]] ? paints[i] : WP_NO_PAINT;
    }
    /* A world's rings may still hide one another, which matters only to a radius. */
    plan->is_plain =
        plan->outline.paints.count == 1 && paints[0] != WP_NO_PAINT && (ready || plan->radius == 0);
    return WP_OK;
}

wp_status wp_mesh_of_map(wp_space **space, const wp_map *map, const bool *open, double radius,
                         const wp_build *build)
{
    if (map->ready && map->features.count == 0 && radius == 0 && open[WP_TERRAIN_OPEN]) {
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

static bool is_same_ground(const wp_map *before, const wp_map *map)
{
    return map->kind == WP_MAP_GRID ? map->cells.tiles.table == before->cells.tiles.table
                                    : wp_features_are_shared(&map->features, &before->features);
}

wp_status wp_mesh_of_edited_map(wp_space **space, const wp_map *map, const bool *open,
                                double radius, const wp_build *build, const wp_map *before,
                                const wp_space *old)
{
    if (is_same_ground(before, map)) {
        *space = wp_space_retain(old);
        return WP_OK;
    }
    return wp_mesh_of_map(space, map, open, radius, build);
}

bool wp_mesh_repair_is_brief(const wp_map *before, const wp_map *map, const wp_space *old,
                             double radius)
{
    (void)old;
    (void)radius;
    return is_same_ground(before, map);
}
