#include "network/network.h"

#include <string.h>

#include "base/assert.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/snap.h"

static wp_status list_edges(wp_network *network)
{
    const wp_network_edges *edges = &network->edges;
    size_t node_count = network->nodes.count;
    /* A counting sort. A node's degree is counted in `starts[node + 2]`, and its next free slot is
     * kept in `starts[node + 1]`, so that each start ends up where it belongs. */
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
        WP_ASSERT(network->anchors[polygon] < network->nodes.count);
        network->next_anchored[polygon] = firsts[network->anchors[polygon]];
        firsts[network->anchors[polygon]] = polygon;
    }
    wp_ref_add_bytes(network, wp_memory_size(firsts));
    return WP_OK;
}

wp_status wp_network_complete(wp_network *network)
{
    wp_ref_add_bytes(network, WP_ARRAY_BYTES(&network->nodes) + WP_ARRAY_BYTES(&network->edges) +
                                  WP_ARRAY_BYTES(&network->poly_points) +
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
    wp_network *view = wp_space_create(sizeof *view, network->methods);
    WP_TRY_ALLOC(view);
    memcpy(&view->nodes, &whole->nodes, sizeof *view - offsetof(wp_network, nodes));
    view->whole = wp_ref_retain(whole);
    view->space.ground = wp_space_retain(mesh);
    view->space.has_stale_components = mesh->has_stale_components;
    view->space.component_count = mesh->component_count;
    *overlaid = &view->space;
    return WP_OK;
}

typedef struct polygon_match {
    wp_point point; /* in lattice units */
    const wp_navmesh *mesh;
    wp_poly_point place;
    uint32_t origin;
    bool is_found;
} polygon_match;

static double match_polygon(void *context, uint32_t polygon, double limit)
{
    polygon_match *match = context;
    const wp_polygon *candidate = wp_polygon_at(match->mesh, polygon);
    if (candidate->half_edge_count == 0 || candidate->origin != match->origin ||
        !wp_polygon_holds(match->mesh, polygon, match->place.at)) {
        return limit;
    }
    match->place.polygon = polygon;
    match->is_found = true;
    return -1;
}

/* Finds a point of one mesh on the other. Most polygons have the same number in both. Floors that
 * overlap are told apart by their origins. */
static wp_poly_point transfer_point(const wp_navmesh *from, const wp_navmesh *to,
                                    wp_poly_point place)
{
    polygon_match match = {wp_fixed_to_point(place.at),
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

wp_poly_point wp_network_poly_point(const wp_network *network, uint32_t node)
{
    wp_poly_point place = network->poly_points.items[node];
    return network->whole ? transfer_point(network->mesh, wp_network_ground(network), place)
                          : place;
}

wp_poly_point wp_network_point_on_mesh(const wp_network *network, wp_poly_point place)
{
    if (!network->whole) {
        return place;
    }
    const wp_navmesh *ground = wp_network_ground(network);
    wp_poly_point moved =
        transfer_point(ground, network->mesh, wp_navmesh_off_pinch(ground, place));
    if (moved.polygon != WP_NONE) {
        if (wp_polygon_holds(network->mesh, moved.polygon, place.at)) {
            moved.at = place.at;
        }
        return moved;
    }
    /* Where a cut met a wall, rounding has moved the wall a little, so take the nearest point. */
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
    return wp_lattice_length(
        &ground->lattice,
        prices->uniform ? wp_vector_length(wp_vector(from.at, to.at)) * prices->least : ray.cost);
}
