/* A raster as one query sees it. An avoided point is its cell. Any other avoided shape becomes an
 * obstacle of the raster's mesh, and closes the cells that such an obstacle would. */
#pragma once

#include "map/recipe.h"

/* Whether it has shapes of that other kind, which take a repair of the mesh. */
bool wp_avoids_areas(const wp_narrowing *narrowing);

/* As wp_narrow. Its `from` is where the agent really stands, not the centre of a cell. */
wp_status wp_narrow_raster(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                           const wp_space *space, const wp_narrowing *narrowing,
                           const wp_build *build);
