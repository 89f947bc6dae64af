#include "map/recipe.h"

#include <string.h>

#include "map/convert.h"
#include "map/meshing.h"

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
    for (size_t i = 0; i < map->terrains->count; i++) {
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
        plan.cells = wp_cells_share(&map->cells);
        plan.are_cells_shared = true;
    }
    return wp_grid_create(space, &plan, build->cancel);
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
    if (map->kind == WP_MAP_GRAPH) {
        *space = wp_space_retain(map->ready);
        return WP_OK;
    }
    return wp_mesh_of_map(space, map, open, recipe->radius, build);
}
