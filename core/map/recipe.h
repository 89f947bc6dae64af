/* How a space derives from a map.
 *
 * A recipe holds just those movement options that change what is built. Queries with equal
 * recipes can share one space, so the recipe is what a cache keys on. */
#pragma once

#include "map/map.h"
#include "network/derive.h"

typedef enum wp_space_kind {
    WP_SPACE_GRID,
    WP_SPACE_MESH,
    WP_SPACE_NETWORK,
} wp_space_kind;

typedef struct wp_recipe {
    wp_space_kind space;
    uint64_t blocked[WP_MAX_TERRAINS / 64]; /* a bit for each terrain in use that blocks */
    bool across_corners;
    bool is_in_world; /* on a grid map */
    int32_t size;
    double raster_size;
    wp_diagonal raster_rule;
    double radius;
    wp_network_rules rules;
} wp_recipe;

/* The map's own space: a grid, a mesh or a network. */
wp_space_kind wp_default_space(const wp_map *map);

/* Fills in the recipe from the movement, and zeroes whatever its `space` makes no use of. */
void wp_recipe_complete(wp_recipe *recipe, const wp_map *map, const wp_movement *movement);

/* How far a point of open ground may be from where the agent can stand: its radius, and on a raster
 * with one the way across a cell. */
static inline double wp_recipe_snap(const wp_recipe *recipe)
{
    return recipe->radius > 0 ? recipe->radius + WP_SQRT2 * recipe->raster_size : 0;
}

bool wp_recipes_equal(const wp_recipe *a, const wp_recipe *b);
bool wp_recipes_differ_only_in_terrains(const wp_recipe *a, const wp_recipe *b);

/* Whether the space is made from another, a mesh, and if so the recipe of that. */
bool wp_recipe_base(const wp_recipe *recipe, const wp_map *map, wp_recipe *base);

/* Builds the space. `base` is the space
 * that wp_recipe_base names, or NULL. Any thread. */
wp_status wp_recipe_build(const wp_recipe *recipe, const wp_map *map, wp_space *base,
                          const wp_build *build, wp_space **space);

/* The same for a mesh, by a local repair: the `avoid` shapes, which are in its coordinates, become
 * obstacles. With none it is `mesh` again. */
wp_status wp_mesh_avoid(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                        const wp_space *mesh, const wp_narrowing *narrowing, const wp_build *build);

/* The recipe for the same agent on another version of the map. */
wp_recipe wp_recipe_for(const wp_recipe *recipe, const wp_map *map);

/* A space of an earlier version of a map. */
typedef struct wp_precedent {
    wp_recipe recipe;
    const wp_map *map;
    wp_space *space;
} wp_precedent;

/* Whether repairing the precedent would give the recipe's space. */
bool wp_recipe_follows(const wp_recipe *recipe, const wp_map *map, const wp_precedent *precedent);

typedef enum wp_duration {
    WP_INSTANT, /* some microseconds */
    WP_BRIEF,   /* some milliseconds */
    WP_LENGTHY,
} wp_duration;

wp_duration wp_recipe_repair_duration(const wp_map *map, const wp_precedent *precedent);

/* Like wp_recipe_build, from a precedent that it follows. The result shares all that it can. */
wp_status wp_recipe_repair(const wp_recipe *recipe, const wp_map *map, wp_space *base,
                           const wp_precedent *precedent, const wp_build *build, wp_space **space);
