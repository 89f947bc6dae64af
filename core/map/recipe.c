#include "map/recipe.h"

#include <math.h>
#include <string.h>

#include "grid/grid.h"

wp_recipe wp_recipe_for(const wp_map *map, const wp_movement *movement)
{
    /* Under the other rules a diagonal step can always be made as two straight ones. */
    wp_recipe recipe = {.across_corners = movement->diagonal == WP_DIAGONAL_ALWAYS};
    for (size_t i = 0; i < map->terrains.count; i++) {
        bool blocks = map->terrain_uses[i] > 0 && isinf(movement->prices.of_terrain[i]);
        recipe.blocked[i / 64] |= (uint64_t)blocks << i % 64;
    }
    return recipe;
}

bool wp_recipes_equal(const wp_recipe *a, const wp_recipe *b)
{
    return a->across_corners == b->across_corners &&
           memcmp(a->blocked, b->blocked, sizeof a->blocked) == 0;
}

wp_status wp_recipe_build(const wp_recipe *recipe, const wp_map *map, const wp_cancel *cancel,
                          wp_space **space)
{
    bool open[WP_MAX_TERRAINS];
    for (size_t i = 0; i < WP_MAX_TERRAINS; i++) {
        open[i] = !(recipe->blocked[i / 64] >> i % 64 & 1);
    }
    return wp_grid_create(space, &map->cells, open, recipe->across_corners, cancel);
}
