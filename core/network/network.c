#include "network/network.h"

#include <string.h>

#include "navmesh/poly_bvh.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/snap.h"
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
    WP_ARRAY_FREE(&network->places);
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
    static const wp_space_methods methods = {.locate = locate_on_ground,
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

static wp_status list_edges(wp_network *network)
{
    const wp_network_edges *edges = &network->edges;
    size_t node_count = network->nodes.count;
    /* Each node's count is kept two places on, and then its next free place one on, so that in the
     * end each start is where it belongs. */
    uint32_t *starts = network->adjacency.starts =
        wp_allocate_zeroed(node_count + 2, sizeof *starts);
    wp_edge *listed = network->adjacency.edges = wp_allocate(2 * edges->count, sizeof *listed);
    WP_TRY_ALLOC(starts && listed);
    for (size_t i = 0; i < edges->count; i++) {
        starts[edges->items[i].from + 2]++;
        starts[edges->items[i].to + 2]++;
    }
    for (size_t node = 0; node < node_count; node++) {
        size_t degree = starts[node + 2];
        network->max_degree = degree > network->max_degree ? degree : network->max_degree;
        starts[node + 2] += starts[node + 1];
    }
    for (size_t i = 0; i < edges->count; i++) {
        wp_network_edge edge = edges->items[i];
        listed[starts[edge.from + 1]++] = (wp_edge){edge.to, edge.cost};
        listed[starts[edge.to + 1]++] = (wp_edge){edge.from, edge.cost};
    }
    wp_ref_add_bytes(network, wp_memory_size(starts) + wp_memory_size(listed));
    return WP_OK;
}

static wp_status list_anchored(wp_network *network)
{
    size_t polygon_count = network->mesh->polygons.count;
    uint32_t *firsts = network->first_anchored =
        wp_allocate(network->nodes.count + polygon_count, sizeof *firsts);
    WP_TRY_ALLOC(firsts);
    network->next_anchored = firsts + network->nodes.count;
    for (size_t node = 0; node < network->nodes.count; node++) {
        firsts[node] = WP_NONE;
    }
    for (uint32_t polygon = 0; polygon < polygon_count; polygon++) {
        network->next_anchored[polygon] = firsts[network->anchors[polygon]];
        firsts[network->anchors[polygon]] = polygon;
    }
    wp_ref_add_bytes(network, wp_memory_size(firsts));
    return WP_OK;
}

wp_status wp_network_complete(wp_network *network)
{
    wp_ref_add_bytes(network, WP_ARRAY_BYTES(&network->nodes) + WP_ARRAY_BYTES(&network->edges) +
                                  WP_ARRAY_BYTES(&network->places) +
                                  WP_ARRAY_BYTES(&network->members));
    network->space.component_count = network->mesh->space.component_count;
    WP_TRY(list_anchored(network));
    return list_edges(network);
}

wp_status wp_network_apply_overlay(wp_space **overlaid, const wp_space *network,
                                   const wp_space *mesh)
{
    const wp_network *whole = (const wp_network *)network;
    whole = whole->whole ? whole->whole : whole;
    wp_network *own = wp_space_create(sizeof *own, network->methods);
    WP_TRY_ALLOC(own);
    memcpy(&own->nodes, &whole->nodes, sizeof *own - offsetof(wp_network, nodes));
    own->whole = wp_ref_retain(whole);
    own->space.ground = wp_space_retain(mesh);
    own->space.has_stale_components = mesh->has_stale_components;
    own->space.component_count = mesh->component_count;
    *overlaid = &own->space;
    return WP_OK;
}

typedef struct matching {
    wp_point point; /* in steps */
    const wp_navmesh *mesh;
    wp_poly_point place;
    uint32_t origin;
    bool is_found;
} matching;

static double match_polygon(void *context, uint32_t polygon, double limit)
{
    matching *match = context;
    const wp_polygon *own = wp_polygon_at(match->mesh, polygon);
    if (own->half_edge_count == 0 || own->origin != match->origin ||
        !wp_polygon_holds(match->mesh, polygon, match->place.at)) {
        return limit;
    }
    match->place.polygon = polygon;
    match->is_found = true;
    return -1;
}

/* Most polygons keep their numbers. Floors that overlap are told apart by their origins. */
static wp_poly_point carry_over(const wp_navmesh *from, const wp_navmesh *to, wp_poly_point place)
{
    matching match = {wp_fixed_to_point(place.at),
                      to,
                      {place.at, WP_NONE},
                      wp_polygon_at(from, place.polygon)->origin};
    if (place.polygon < wp_navmesh_polygon_span(to)) {
        match_polygon(&match, place.polygon, 0);
    }
    if (!match.is_found) {
        wp_navmesh_search(to, 0, wp_measure_from_point, match_polygon, &match);
    }
    return match.place;
}

wp_poly_point wp_network_place(const wp_network *network, uint32_t node)
{
    wp_poly_point place = network->places.items[node];
    return network->whole ? carry_over(network->mesh, wp_network_ground(network), place) : place;
}

wp_poly_point wp_network_own_place(const wp_network *network, wp_poly_point place)
{
    if (!network->whole) {
        return place;
    }
    const wp_navmesh *ground = wp_network_ground(network);
    wp_poly_point own = carry_over(ground, network->mesh, wp_navmesh_off_pinch(ground, place));
    if (own.polygon != WP_NONE) {
        return wp_polygon_holds(network->mesh, own.polygon, place.at)
                   ? (wp_poly_point){place.at, own.polygon}
                   : own;
    }
    /* Where a cut met a wall, rounding has moved that a little. */
    wp_nearest nearest = {.distance = INFINITY};
    wp_navmesh_nearest(&network->mesh->space, wp_lattice_point(&ground->lattice, place.at),
                       WP_ANY_COMPONENT, &nearest);
    return wp_poly_point_of(&nearest.ties[0]);
}

double wp_network_line_cost(const wp_network *network, const wp_prices *prices, wp_poly_point from,
                            wp_poly_point to)
{
    const wp_navmesh *ground = wp_network_ground(network);
    wp_ray ray = {.from = from, .to = to.at, .prices = prices->uniform ? NULL : prices->of_terrain};
    if (network->whole) {
        if (from.polygon == WP_NONE || to.polygon == WP_NONE || !wp_navmesh_cast(ground, &ray) ||
            !wp_navmesh_joins(ground, to, ray.polygon)) {
            return INFINITY;
        }
    } else if (!prices->uniform) {
        wp_navmesh_cast(ground, &ray);
    }
    return wp_lattice_length(&ground->lattice,
                             prices->uniform ? wp_way_length(wp_way(from.at, to.at)) * prices->least
                                             : ray.cost);
}
