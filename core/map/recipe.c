#include "map/recipe.h"

#include <string.h>

#include "map/convert.h"
#include "mesh/merge.h"

wp_space_kind wp_default_space(const wp_map *map)
{
    static const wp_space_kind spaces[] = {[WP_MAP_GRID] = WP_SPACE_GRID,
                                           [WP_MAP_MESH] = WP_SPACE_MESH,
                                           [WP_MAP_GRAPH] = WP_SPACE_NETWORK};
    return spaces[map->kind];
}

void wp_recipe_complete(wp_recipe *recipe, const wp_map *map, const wp_movement *movement)
{
    wp_recipe asked = *recipe;
    *recipe = (wp_recipe){.space = asked.space};
    for (size_t i = 0; i < map->terrains.count; i++) {
        bool blocks = map->terrain_uses[i] > 0 && isinf(movement->prices.of_terrain[i]);
        recipe->blocked[i / 64] |= (uint64_t)blocks << i % 64;
    }
    if (asked.space == WP_SPACE_GRID) {
        /* Under the other rules a diagonal step can always be made as two straight ones. */
        recipe->across_corners = movement->diagonal == WP_DIAGONAL_ALWAYS;
        recipe->raster_size = map->kind == WP_MAP_MESH ? asked.raster_size : 0;
    } else if (map->kind != WP_MAP_GRAPH) {
        recipe->radius = asked.radius;
    }
    if (asked.space == WP_SPACE_NETWORK && map->kind != WP_MAP_GRAPH) {
        recipe->rules = asked.rules.nodes & WP_NODES_SAMPLES
                            ? asked.rules
                            : (wp_network_rules){asked.rules.nodes, asked.rules.edges};
    }
}

bool wp_recipes_equal(const wp_recipe *a, const wp_recipe *b)
{
    return a->space == b->space && a->across_corners == b->across_corners &&
           a->raster_size == b->raster_size && a->radius == b->radius &&
           a->rules.nodes == b->rules.nodes && a->rules.edges == b->rules.edges &&
           a->rules.sample_count == b->rules.sample_count && a->rules.seed == b->rules.seed &&
           memcmp(a->blocked, b->blocked, sizeof a->blocked) == 0;
}

bool wp_recipe_base(const wp_recipe *recipe, const wp_map *map, wp_recipe *base)
{
    *base = (wp_recipe){.space = WP_SPACE_MESH, .radius = recipe->radius};
    memcpy(base->blocked, recipe->blocked, sizeof base->blocked);
    return recipe->space != WP_SPACE_MESH && recipe->space != wp_default_space(map);
}

static wp_status build_grid(const wp_recipe *recipe, const wp_map *map, const wp_space *mesh,
                            bool *open, const wp_build *build, wp_space **space)
{
    wp_grid_plan plan = {
        .frame = WP_CELL_FRAME, .open = open, .across_corners = recipe->across_corners};
    if (mesh) {
        /* One past the last terrain stands for what is off the mesh: "#" may have a price. */
        open[WP_MAX_TERRAINS] = false;
        WP_TRY(wp_rasterise(&plan, (const wp_mesh *)mesh, recipe->raster_size, WP_MAX_TERRAINS,
                            build));
    } else {
        plan.cells = &map->cells;
    }
    return wp_grid_create(space, &plan, build->cancel);
}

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
    plan->lattice = ready ? ready->lattice : map->lattice;
    plan->bounds = map->bounds;
    WP_TRY(wp_outline_add_layers(&plan->outline, ready ? &ready->walls : &map->outline, 0,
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

wp_status wp_recipe_build(const wp_recipe *recipe, const wp_map *map, wp_space *base,
                          const wp_build *build, wp_space **space)
{
    bool open[WP_MAX_TERRAINS + 1];
    for (size_t i = 0; i < WP_MAX_TERRAINS; i++) {
        open[i] = !(recipe->blocked[i / 64] >> i % 64 & 1);
    }
    if (recipe->space == WP_SPACE_GRID) {
        return build_grid(recipe, map, base, open, build, space);
    }
    if (base) {
        return wp_network_derive(space, base, &recipe->rules, build);
    }
    if (map->ready && recipe->radius == 0 && open[WP_TERRAIN_OPEN]) {
        *space = wp_space_retain(map->ready);
        return WP_OK;
    }
    wp_mesh_plan plan = {.radius = recipe->radius};
    wp_status status = plan_mesh(&plan, map, open, build);
    if (status == WP_OK) {
        status = wp_mesh_build(space, &plan, build);
    }
    wp_outline_free(&plan.outline);
    return status;
}
