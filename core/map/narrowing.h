/* One query's own view of a space. */
#pragma once

#include "map/recipe.h"

/* `space` is the recipe's. */
wp_status wp_narrow(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                    const wp_space *space, const wp_narrowing *narrowing, const wp_build *build);
