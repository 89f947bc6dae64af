#include "map/narrowing.h"

#include "graph/node_graph.h"
#include "grid/grid.h"
#include "map/raster_narrowing.h"

/* A mesh that is new is told what open ground it lies on. */
static wp_status narrow_mesh(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                             const wp_space *space, const wp_narrowing *narrowing,
                             const wp_build *build)
{
    WP_TRY(wp_mesh_avoid(narrowed, recipe, map, space, narrowing, build));
    if (*narrowed != space) {
        const wp_mesh *bare = ((const wp_mesh *)space)->bare;
        (*narrowed)->open_ground = wp_space_retain(bare ? &bare->space : space);
    }
    return WP_OK;
}

/* Closing the edges that cross the shapes may leave no way around them, so the network is derived
 * again. That is for the `hull` rule alone, since the others take time for every clear line. */
static wp_status move_network(wp_space **narrowed, const wp_recipe *recipe, const wp_space *network,
                              const wp_space *mesh, const wp_build *build)
{
    if (mesh == network->ground || recipe->rules.edges != WP_EDGES_HULL) {
        return wp_network_narrow(narrowed, network, mesh);
    }
    const wp_space *exact = NULL;
    WP_TRY(wp_space_exact(mesh, &exact));
    return wp_network_derive(narrowed, (wp_space *)exact, &recipe->rules, build);
}

static wp_status narrow_network(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                                const wp_space *space, const wp_narrowing *narrowing,
                                const wp_build *build)
{
    wp_recipe of_mesh;
    wp_space *mesh = NULL;
    wp_recipe_base(recipe, map, &of_mesh);
    WP_TRY(narrow_mesh(&mesh, &of_mesh, map, space->ground, narrowing, build));
    wp_status status = move_network(narrowed, recipe, space, mesh, build);
    wp_space_release(mesh);
    return status;
}

wp_status wp_narrow(wp_space **narrowed, const wp_recipe *recipe, const wp_map *map,
                    const wp_space *space, const wp_narrowing *narrowing, const wp_build *build)
{
    if (recipe->space == WP_SPACE_GRID) {
        return map->kind == WP_MAP_MESH
                   ? wp_narrow_raster(narrowed, recipe, map, space, narrowing, build)
                   : wp_grid_narrow(narrowed, space, narrowing);
    }
    if (map->kind == WP_MAP_GRAPH) {
        return wp_node_graph_narrow(narrowed, space, narrowing);
    }
    return (recipe->space == WP_SPACE_MESH ? narrow_mesh : narrow_network)(narrowed, recipe, map,
                                                                           space, narrowing, build);
}
