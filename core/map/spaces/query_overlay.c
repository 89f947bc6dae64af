#include "map/spaces/query_overlay.h"

#include "graph/node_graph.h"
#include "grid/space.h"
#include "map/spaces/raster_overlay.h"

/* If the overlay makes a new mesh, this also sets its `open_ground`. */
static wp_status overlay_mesh(wp_space **overlaid, const wp_space_key *space_key, const wp_map *map,
                              const wp_space *space, const wp_query_overlay *overlay,
                              const wp_build *build)
{
    WP_TRY(wp_navmesh_avoid(overlaid, space_key, map, space, overlay, build));
    if (*overlaid != space) {
        const wp_navmesh *uneroded = ((const wp_navmesh *)space)->uneroded;
        (*overlaid)->open_ground = wp_space_retain(uneroded ? &uneroded->space : space);
    }
    return WP_OK;
}

/* Closing the edges that cross the shapes may leave no way around them, so the network is
 * derived again. That is done only for the `hull` rule, since the other rules take time for
 * every clear line. */
static wp_status move_network(wp_space **overlaid, const wp_space_key *space_key,
                              const wp_space *network, const wp_space *mesh, const wp_build *build)
{
    if (mesh == network->ground || space_key->rules.edges != WP_EDGES_HULL) {
        return wp_network_apply_overlay(overlaid, network, mesh);
    }
    const wp_space *exact = NULL;
    WP_TRY(wp_space_exact(mesh, &exact));
    return wp_network_derive(overlaid, (wp_space *)exact, &space_key->rules, build);
}

static wp_status overlay_network(wp_space **overlaid, const wp_space_key *space_key,
                                 const wp_map *map, const wp_space *space,
                                 const wp_query_overlay *overlay, const wp_build *build)
{
    wp_space_key of_mesh;
    wp_space *mesh = NULL;
    wp_space_key_base(space_key, map, &of_mesh);
    WP_TRY(overlay_mesh(&mesh, &of_mesh, map, space->ground, overlay, build));
    wp_status status = move_network(overlaid, space_key, space, mesh, build);
    wp_space_release(mesh);
    return status;
}

wp_status wp_apply_overlay(wp_space **overlaid, const wp_space_key *space_key, const wp_map *map,
                           const wp_space *space, const wp_query_overlay *overlay,
                           const wp_build *build)
{
    if (space_key->space == WP_SPACE_GRID) {
        return map->kind == WP_MAP_MESH
                   ? wp_raster_apply_overlay(overlaid, space_key, map, space, overlay, build)
                   : wp_grid_apply_overlay(overlaid, space, overlay);
    }
    if (map->kind == WP_MAP_GRAPH) {
        return wp_node_graph_apply_overlay(overlaid, space, overlay);
    }
    if (space_key->space == WP_SPACE_MESH) {
        return overlay_mesh(overlaid, space_key, map, space, overlay, build);
    }
    return overlay_network(overlaid, space_key, map, space, overlay, build);
}
