/* How a space derives from a map.
 *
 * A recipe holds just those movement options that change what is built. Queries with equal
 * recipes can share one space, so the recipe is what a cache keys on. */
#pragma once

#include "base/cancel.h"
#include "map/map.h"
#include "search/space.h"

typedef struct wp_recipe {
    uint64_t blocked[WP_MAX_TERRAINS / 64]; /* a bit for each terrain in use that blocks */
    bool across_corners;
} wp_recipe;

wp_recipe wp_recipe_for(const wp_map *map, const wp_movement *movement);

bool wp_recipes_equal(const wp_recipe *a, const wp_recipe *b);

/* Builds the space, which the caller releases before the map is destroyed. Any thread. */
wp_status wp_recipe_build(const wp_recipe *recipe, const wp_map *map, const wp_cancel *cancel,
                          wp_space **space);
