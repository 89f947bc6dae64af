#include "network/space.h"

#include "navmesh/query/locate.h"
#include "navmesh/query/snap.h"
#include "navmesh/space.h"
#include "network/arrival.h"
#include "network/flooding.h"
#include "network/route.h"
#include "network/sight.h"

static wp_location locate_on_ground(const wp_space *space, wp_position position, uint32_t component)
{
    return wp_navmesh_locate(space->ground, position.point, component);
}

static void find_nearest_on_ground(const wp_space *space, wp_position position, uint32_t component,
                                   wp_nearest *nearest)
{
    wp_navmesh_nearest(space->ground, position.point, component, nearest);
}

static void destroy(wp_space *space)
{
    wp_network *network = (wp_network *)space;
    wp_space_release(space->ground);
    if (network->whole) {
        wp_space_release(&network->whole->space);
        return;
    }
    WP_ARRAY_FREE(&network->nodes);
    WP_ARRAY_FREE(&network->edges);
    wp_free(network->adjacency.starts);
    wp_free(network->adjacency.edges);
    WP_ARRAY_FREE(&network->poly_points);
    wp_free(network->first_members);
    WP_ARRAY_FREE(&network->members);
    wp_free(network->anchors);
    wp_free(network->first_anchored);
}

static wp_status make_exact(const wp_space *space, wp_space **exact)
{
    const wp_space *ground = NULL;
    WP_TRY(wp_space_exact(space->ground, &ground));
    return wp_network_apply_overlay(exact, space, ground);
}

wp_network *wp_network_create(wp_navmesh *mesh)
{
    static const wp_space_methods methods = {.type = WP_TYPE_NETWORK,
                                             .locate = locate_on_ground,
                                             .nearest = find_nearest_on_ground,
                                             .allowance = wp_navmesh_allowance,
                                             .keep_in_sight = wp_navmesh_keep_in_sight,
                                             .check = wp_navmesh_check_goals,
                                             .start = wp_network_start,
                                             .flood = wp_network_flood,
                                             .make_exact = make_exact,
                                             .destroy = destroy,
                                             .nearest_node = wp_network_nearest_in_sight};
    wp_network *network = wp_space_create(sizeof *network, &methods);
    if (network) {
        network->space.ground = wp_space_retain(&mesh->space);
        network->mesh = mesh;
    }
    return network;
}
