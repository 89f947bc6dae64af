#include "map/recipe.h"

#include <string.h>

#include "map/meshing.h"
#include "map/rasterising.h"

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
    *recipe = (wp_recipe){.space = asked.space,
                          .is_in_world = asked.is_in_world && map->kind == WP_MAP_GRID};
    for (size_t i = 0; i < map->terrains->count; i++) {
        bool blocks = map->terrain_uses[i] > 0 && isinf(movement->prices.of_terrain[i]);
        recipe->blocked[i / 64] |= (uint64_t)blocks << i % 64;
    }
    if (asked.space == WP_SPACE_GRID) {
        /* Under the other rules a diagonal step can always be made as two straight ones. */
        recipe->across_corners =
            movement->diagonal == WP_DIAGONAL_ALWAYS && map->frame.topology == WP_SQUARES;
        recipe->size = asked.size > 1 ? asked.size : 1;
        if (map->kind == WP_MAP_MESH) {
            recipe->raster_size = asked.raster_size;
            recipe->raster_rule = movement->diagonal;
            recipe->radius = asked.radius;
        }
    } else if (map->kind != WP_MAP_GRAPH) {
        recipe->radius = asked.radius;
    }
    if (asked.space == WP_SPACE_NETWORK && map->kind != WP_MAP_GRAPH) {
        recipe->rules = asked.rules.nodes & WP_NODES_SAMPLES
                            ? asked.rules
                            : (wp_network_rules){asked.rules.nodes, asked.rules.edges};
    }
}

bool wp_recipes_differ_only_in_terrains(const wp_recipe *a, const wp_recipe *b)
{
    return a->space == b->space && a->across_corners == b->across_corners &&
           a->is_in_world == b->is_in_world && a->size == b->size &&
           a->raster_size == b->raster_size && a->raster_rule == b->raster_rule &&
           a->radius == b->radius && a->rules.nodes == b->rules.nodes &&
           a->rules.edges == b->rules.edges && a->rules.sample_count == b->rules.sample_count &&
           a->rules.seed == b->rules.seed;
}

bool wp_recipes_equal(const wp_recipe *a, const wp_recipe *b)
{
    return wp_recipes_differ_only_in_terrains(a, b) &&
           memcmp(a->blocked, b->blocked, sizeof a->blocked) == 0;
}

bool wp_recipe_base(const wp_recipe *recipe, const wp_map *map, wp_recipe *base)
{
    *base = (wp_recipe){
        .space = WP_SPACE_MESH, .is_in_world = recipe->is_in_world, .radius = recipe->radius};
    memcpy(base->blocked, recipe->blocked, sizeof base->blocked);
    return recipe->space != WP_SPACE_MESH && recipe->space != wp_default_space(map);
}

wp_recipe wp_recipe_for(const wp_recipe *recipe, const wp_map *map)
{
    wp_recipe adapted = *recipe;
    for (size_t word = 0; word < WP_COUNT(adapted.blocked); word++) {
        for (uint64_t bits = adapted.blocked[word]; bits != 0; bits &= bits - 1) {
            size_t terrain = 64 * word + (size_t)__builtin_ctzll(bits);
            bool is_used = terrain < map->terrains->count && map->terrain_uses[terrain] > 0;
            adapted.blocked[word] &= ~((uint64_t)!is_used << terrain % 64);
        }
    }
    return adapted;
}

/* They need agree only on the terrains that both maps use: any other is all within the edits. */
bool wp_recipe_follows(const wp_recipe *recipe, const wp_map *map, const wp_precedent *precedent)
{
    wp_recipe earlier = wp_recipe_for(recipe, precedent->map);
    wp_recipe later = wp_recipe_for(&precedent->recipe, map);
    return wp_recipes_equal(&earlier, &later);
}

wp_duration wp_recipe_repair_duration(const wp_map *map, const wp_precedent *precedent)
{
    enum {
        BRIEF_CELLS = 1 << 20
    };
    const wp_recipe *recipe = &precedent->recipe;
    if (map->kind == WP_MAP_GRAPH) {
        return WP_INSTANT;
    }
    if (recipe->space == WP_SPACE_MESH) {
        return wp_mesh_repair_is_brief(precedent->map, map, precedent->space, recipe->radius)
                   ? WP_BRIEF
                   : WP_LENGTHY;
    }
    if (recipe->space != WP_SPACE_GRID || map->kind != WP_MAP_GRID) {
        return WP_LENGTHY;
    }
    bool is_small = !wp_grid_is_worn(precedent->space) &&
                    wp_grid_repair_is_brief(&precedent->map->cells, &map->cells, recipe->size);
    return is_small                                            ? WP_INSTANT
           : wp_layout_span(&map->cells.layout) <= BRIEF_CELLS ? WP_BRIEF
                                                               : WP_LENGTHY;
}

/* What one space is made from. Either of the last two may be NULL. */
typedef struct making {
    const wp_recipe *recipe;
    const wp_map *map;
    const wp_build *build;
    const wp_space *base;
    const wp_precedent *precedent;
    /* One past the last terrain stands for what is off a mesh, since "#" may have a price. */
    bool open[WP_MAX_TERRAINS + 1];
} making;

static void find_open(const wp_recipe *recipe, const wp_map *map, bool open[WP_MAX_TERRAINS])
{
    memset(open, true, WP_MAX_TERRAINS);
    for (size_t i = 0; i < map->terrains->count; i++) {
        open[i] = !(recipe->blocked[i / 64] >> i % 64 & 1);
    }
}

static wp_status rasterise(const making *from, wp_grid_plan *plan)
{
    const wp_precedent *old = from->precedent;
    const wp_recipe *recipe = from->recipe;
    wp_rasterising asked = {(const wp_mesh *)from->base, recipe->radius, recipe->raster_rule,
                            from->build};
    plan->mesh = from->base;
    return old ? wp_rasterise_again(plan, &asked, old->map, from->map, (const wp_grid *)old->space)
               : wp_rasterise(plan, &asked, recipe->raster_size);
}

static wp_status make_grid(const making *from, wp_space **space)
{
    wp_grid_plan plan = {.frame = wp_map_frame(from->map, from->recipe->is_in_world),
                         .size = from->recipe->size,
                         .open = from->open,
                         .across_corners = from->recipe->across_corners,
                         .terrain_count = from->map->terrains->count};
    if (from->base) {
        WP_TRY(rasterise(from, &plan));
    } else {
        plan.cells = wp_cells_share(&from->map->cells);
        plan.are_cells_shared = true;
    }
    return from->precedent
               ? wp_grid_repair(space, from->precedent->space, &plan, from->build->cancel)
               : wp_grid_create(space, &plan, from->build->cancel);
}

static wp_status make_network(const making *from, wp_space **space)
{
    if (from->map->kind == WP_MAP_GRAPH) {
        *space = wp_space_retain(from->map->ready);
        return WP_OK;
    }
    const wp_space *mesh = NULL;
    WP_TRY(wp_space_exact(from->base, &mesh));
    if (from->precedent && from->precedent->space->ground == mesh) {
        *space = wp_space_retain(from->precedent->space);
        return WP_OK;
    }
    return wp_network_derive(space, (wp_space *)mesh, &from->recipe->rules, from->build);
}

wp_status wp_recipe_repair(const wp_recipe *recipe, const wp_map *map, wp_space *base,
                           const wp_precedent *precedent, const wp_build *build, wp_space **space)
{
    making from = {recipe, map, build, base, precedent};
    find_open(recipe, map, from.open);
    if (recipe->space != WP_SPACE_MESH) {
        return (recipe->space == WP_SPACE_GRID ? make_grid : make_network)(&from, space);
    }
    wp_meshing meshing = {map, from.open, recipe->radius, build, recipe->is_in_world};
    return precedent ? wp_mesh_of_edited_map(space, &meshing, precedent->map, precedent->space)
                     : wp_mesh_of_map(space, &meshing);
}

wp_status wp_mesh_avoid(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                        const wp_space *mesh, const wp_narrowing *narrowing, const wp_build *build)
{
    bool open[WP_MAX_TERRAINS];
    find_open(recipe, map, open);
    wp_meshing meshing = {map, open, recipe->radius, build, recipe->is_in_world};
    return wp_mesh_with_obstacles(narrowed, &meshing, mesh, narrowing);
}

wp_status wp_recipe_build(const wp_recipe *recipe, const wp_map *map, wp_space *base,
                          const wp_build *build, wp_space **space)
{
    return wp_recipe_repair(recipe, map, base, NULL, build, space);
}
