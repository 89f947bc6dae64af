/* Each polygon gets an anchor: a node that sees all of it. The anchors of two neighbouring polygons
 * both see the middle of the edge between them, so a node there closes any gap. */
#include "network/derive.h"

#include "base/assert.h"
#include "base/containers/union_find.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/ray.h"
#include "network/sight.h"
#include "network/space.h"
#include "network/spanner.h"

/* The node of a reflex vertex is offset by this share of the vertex's shorter wall. */
#define CORNER_SHARE 0.01

typedef struct network_builder {
    wp_network *network;
    const wp_navmesh *mesh;
    const wp_build *build;
    uint32_t *portal_nodes; /* by half-edge */
    wp_indices sets;        /* a union-find of the nodes that edges connect */
    wp_keyed_list pairs;    /* an edge's two nodes as one key; there may be repeats */
    wp_keyed_list hull;
    wp_view view;
    size_t sighting_count;
} network_builder;

static uint32_t newest_node(const network_builder *d)
{
    return (uint32_t)d->network->nodes.count - 1;
}

static wp_status add_node(network_builder *d, wp_poly_point place)
{
    wp_network *network = d->network;
    uint32_t node = (uint32_t)network->nodes.count;
    if (!WP_PUSH(&network->nodes, wp_lattice_point(&d->mesh->lattice, place.at)) ||
        !WP_PUSH(&network->poly_points, place) || !WP_PUSH(&d->sets, node)) {
        return WP_NO_MEMORY;
    }
    wp_polygon_list incident;
    wp_arena_reset(&d->view.arena);
    WP_TRY(wp_navmesh_incident(d->mesh, place, &d->view.arena, &incident));
    for (size_t i = 0; i < incident.count; i++) {
        uint32_t polygon = incident.polygons[i];
        WP_TRY_ALLOC(
            WP_PUSH(&network->members, (wp_polygon_node){node, network->first_members[polygon]}));
        network->first_members[polygon] = (uint32_t)network->members.count - 1;
        network->anchors[polygon] =
            network->anchors[polygon] == WP_NONE ? node : network->anchors[polygon];
    }
    return WP_OK;
}

static wp_status add_centre(network_builder *d, uint32_t polygon)
{
    return add_node(d, wp_navmesh_settle(d->mesh, polygon, wp_polygon_centre(d->mesh, polygon)));
}

static wp_status add_portal(network_builder *d, uint32_t half_edge)
{
    const wp_half_edge *side = wp_half_edge_at(d->mesh, half_edge);
    wp_point middle = wp_between(wp_fixed_to_point(side->at),
                                 wp_fixed_to_point(wp_half_edge_end(d->mesh, side)), 0.5);
    WP_TRY(add_node(d, wp_navmesh_settle(d->mesh, side->polygon, middle)));
    d->portal_nodes[half_edge] = d->portal_nodes[side->twin] = newest_node(d);
    return WP_OK;
}

/* Adds a node on the bisector of the walkable angle, at most half way to another wall. */
static wp_status add_corner(network_builder *d, const wp_reflex_vertex *corner)
{
    if (wp_reflex_vertex_is_winding(corner)) {
        return add_node(
            d, (wp_poly_point){corner->at,
                               wp_half_edge_at(d->mesh, corner->first_half_edge)->polygon});
    }
    double first = wp_vector_length(corner->first_wall);
    double last = wp_vector_length(corner->last_wall);
    wp_point a = {(double)corner->first_wall.x / first, (double)corner->first_wall.y / first};
    wp_point b = {(double)corner->last_wall.x / last, (double)corner->last_wall.y / last};
    /* The sum of the walls' normals lies along the bisector, and so does the sum of the reversed
     * walls. Adding both gives a direction at any angle. */
    wp_point away = {b.y - a.y - a.x - b.x, a.x - b.x - a.y - b.y};
    double steps = 2 * CORNER_SHARE * wp_min(first, last) / wp_distance((wp_point){0, 0}, away);
    wp_point at = wp_fixed_to_point(corner->at);
    wp_ray ray = {.from = {corner->at, wp_half_edge_at(d->mesh, corner->first_half_edge)->polygon},
                  .to = wp_fixed_round((wp_point){at.x + away.x * steps, at.y + away.y * steps})};
    wp_navmesh_cast(d->mesh, &ray);
    ray.to = wp_fixed_round(wp_between(at, wp_fixed_to_point(ray.to), ray.fraction / 2));
    wp_navmesh_cast(d->mesh, &ray);
    return add_node(d, wp_ray_end(d->mesh, &ray));
}

static wp_status add_samples(network_builder *d, const wp_network_rules *rules)
{
    wp_sampling sampling = {rules->sample_count, rules->seed, WP_ANY_COMPONENT, .within = INFINITY};
    wp_poly_points points = {0};
    wp_status status = wp_navmesh_sample_poly_points(d->mesh, &sampling, &points);
    for (size_t i = 0; status == WP_OK && i < points.count; i++) {
        status = add_node(d, points.items[i]);
    }
    WP_ARRAY_FREE(&points);
    return status;
}

static bool is_portal(const wp_navmesh *mesh, uint32_t half_edge)
{
    return wp_half_edge_at(mesh, half_edge)->twin != WP_NONE &&
           half_edge < wp_half_edge_at(mesh, half_edge)->twin;
}

static wp_status add_nodes(network_builder *d, const wp_network_rules *rules)
{
    const wp_navmesh *mesh = d->mesh;
    /* Under the hull rule nothing but a portal's node joins two polygons. */
    bool has_portals = rules->nodes & WP_NODES_PORTALS || rules->edges == WP_EDGES_HULL;
    for (uint32_t i = 0; has_portals && i < mesh->half_edges.count; i++) {
        if (is_portal(mesh, i)) {
            WP_TRY(add_portal(d, i));
        }
    }
    for (uint32_t i = 0; rules->nodes & WP_NODES_CENTERS && i < mesh->polygons.count; i++) {
        WP_TRY(add_centre(d, i));
    }
    for (size_t i = 0; rules->nodes & WP_NODES_CORNERS && i < mesh->reflex_vertices.count; i++) {
        WP_TRY(add_corner(d, &mesh->reflex_vertices.items[i]));
    }
    return rules->nodes & WP_NODES_SAMPLES ? add_samples(d, rules) : WP_OK;
}

static wp_status drop_repeats(network_builder *d)
{
    d->pairs.count = wp_sort_unique(d->pairs.items, d->pairs.count);
    return d->pairs.count > d->build->max_network_edges ? WP_TOO_MANY_EDGES : WP_OK;
}

static wp_status add_edge(network_builder *d, uint64_t a, uint64_t b)
{
    if (a == b) {
        return WP_OK;
    }
    wp_union_find_unite(d->sets.items, (uint32_t)a, (uint32_t)b);
    WP_TRY_ALLOC(WP_PUSH(&d->pairs, (wp_keyed){a < b ? a << 32 | b : b << 32 | a, 0}));
    return d->pairs.count > 2 * d->build->max_network_edges ? drop_repeats(d) : WP_OK;
}

/* Lists the polygon's nodes, and the nodes of its portals, which rounding may have put in the
 * neighbouring polygon. */
static wp_status list_hull(network_builder *d, uint32_t polygon)
{
    const wp_network *network = d->network;
    d->hull.count = 0;
    for (uint32_t i = network->first_members[polygon]; i != WP_NONE;
         i = network->members.items[i].next) {
        WP_TRY_ALLOC(WP_PUSH(&d->hull, (wp_keyed){network->members.items[i].node, 0}));
    }
    WP_HALF_EDGES_EACH(i, d->mesh, polygon)
    {
        if (d->portal_nodes[i] != WP_NONE &&
            !WP_PUSH(&d->hull, (wp_keyed){d->portal_nodes[i], 0})) {
            return WP_NO_MEMORY;
        }
    }
    d->hull.count = wp_sort_unique(d->hull.items, d->hull.count);
    return d->hull.count * d->hull.count / 2 > d->build->max_network_edges + d->hull.count
               ? WP_TOO_MANY_EDGES
               : WP_OK;
}

static wp_status join_hull(network_builder *d, uint32_t polygon)
{
    WP_TRY(list_hull(d, polygon));
    const wp_keyed *hull = d->hull.items;
    bool needs_centre = d->network->anchors[polygon] == WP_NONE;
    for (size_t i = 0; i < d->hull.count; i++) {
        for (size_t j = 0; j < i; j++) {
            const wp_poly_point *points = d->network->poly_points.items;
            wp_ray ray = {.from = points[hull[i].key], .to = points[hull[j].key].at};
            bool is_clear = wp_navmesh_cast(d->mesh, &ray);
            needs_centre |= !is_clear;
            if (is_clear) {
                WP_TRY(add_edge(d, hull[i].key, hull[j].key));
            }
        }
    }
    if (needs_centre) {
        WP_TRY(add_centre(d, polygon));
        for (size_t i = 0; i < d->hull.count; i++) {
            WP_TRY(add_edge(d, hull[i].key, newest_node(d)));
        }
    }
    return wp_cancel_poll(d->build->cancel);
}

/* Joins the node to the older ones that it sees, and anchors the polygons that it sees whole. */
static wp_status join_in_sight(network_builder *d, uint32_t node)
{
    wp_network *network = d->network;
    WP_TRY(wp_network_look(network, network->poly_points.items[node], &d->view));
    /* Gives up early if there will be too many edges. Each edge is seen from both its ends, while
     * the first nodes add few edges however many nodes they see. */
    d->sighting_count += d->view.nodes.count;
    if (d->sighting_count / 2 > d->build->max_network_edges + node + 1) {
        return WP_TOO_MANY_EDGES;
    }
    for (size_t i = 0; i < d->view.nodes.count && d->view.nodes.items[i].item < node; i++) {
        WP_TRY(add_edge(d, node, d->view.nodes.items[i].item));
    }
    for (size_t i = 0; i < d->view.whole.count; i++) {
        uint32_t *anchor = &network->anchors[d->view.whole.items[i]];
        *anchor = *anchor == WP_NONE ? node : *anchor;
    }
    return wp_cancel_poll(d->build->cancel);
}

static wp_status close_gap(network_builder *d, uint32_t half_edge)
{
    const wp_half_edge *side = wp_half_edge_at(d->mesh, half_edge);
    uint32_t a = d->network->anchors[side->polygon];
    uint32_t b = d->network->anchors[wp_half_edge_at(d->mesh, side->twin)->polygon];
    if (wp_union_find_root(d->sets.items, a) == wp_union_find_root(d->sets.items, b)) {
        return WP_OK;
    }
    if (d->portal_nodes[half_edge] == WP_NONE) {
        WP_TRY(add_portal(d, half_edge));
        WP_TRY(join_in_sight(d, newest_node(d)));
    }
    WP_TRY(add_edge(d, a, d->portal_nodes[half_edge]));
    return add_edge(d, b, d->portal_nodes[half_edge]);
}

static wp_status join_visible(network_builder *d)
{
    for (uint32_t node = 0; node < d->network->nodes.count; node++) {
        WP_TRY(join_in_sight(d, node));
    }
    for (uint32_t polygon = 0; polygon < d->mesh->polygons.count; polygon++) {
        if (d->network->anchors[polygon] == WP_NONE) {
            WP_TRY(add_centre(d, polygon));
            WP_TRY(join_in_sight(d, newest_node(d)));
        }
    }
    for (uint32_t half_edge = 0; half_edge < d->mesh->half_edges.count; half_edge++) {
        if (is_portal(d->mesh, half_edge)) {
            WP_TRY(close_gap(d, half_edge));
        }
    }
    return WP_OK;
}

static uint32_t *allocate_none(size_t count)
{
    uint32_t *numbers = wp_allocate(count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) {
        numbers[i] = WP_NONE;
    }
    return numbers;
}

static wp_status derive(network_builder *d, const wp_network_rules *rules)
{
    wp_network *network = d->network;
    WP_TRY_ALLOC(WP_RESERVE(&d->hull, d->mesh->most_half_edges) &&
                 WP_RESERVE(&d->pairs, d->mesh->half_edges.count) &&
                 WP_RESERVE(&d->sets, d->mesh->polygons.count));
    network->first_members = allocate_none(d->mesh->polygons.count);
    network->anchors = allocate_none(d->mesh->polygons.count);
    d->portal_nodes = allocate_none(d->mesh->half_edges.count);
    WP_TRY_ALLOC(network->first_members && network->anchors && d->portal_nodes);
    WP_TRY(add_nodes(d, rules));
    for (uint32_t i = 0; rules->edges == WP_EDGES_HULL && i < d->mesh->polygons.count; i++) {
        WP_TRY(join_hull(d, i));
    }
    if (rules->edges != WP_EDGES_HULL) {
        WP_TRY(join_visible(d));
    }
    WP_TRY(drop_repeats(d));
    for (size_t i = 0; i < d->pairs.count; i++) {
        WP_ASSERT(d->pairs.items[i].key >> 32 < (uint32_t)d->pairs.items[i].key);
        wp_network_edge edge = {(uint32_t)(d->pairs.items[i].key >> 32),
                                (uint32_t)d->pairs.items[i].key};
        wp_fixed_point vector = wp_vector(network->poly_points.items[edge.from].at,
                                          network->poly_points.items[edge.to].at);
        edge.cost = wp_lattice_length(&d->mesh->lattice, wp_vector_length(vector));
        WP_TRY_ALLOC(WP_PUSH(&network->edges, edge));
    }
    if (rules->edges == WP_EDGES_SPARSE) {
        WP_TRY(wp_thin_edges(&network->edges, network->nodes.count, d->build->cancel));
    }
    return wp_network_complete(network);
}

wp_status wp_network_derive(wp_space **space, wp_space *mesh, const wp_network_rules *rules,
                            const wp_build *build)
{
    network_builder d = {.network = wp_network_create((wp_navmesh *)mesh),
                         .mesh = (wp_navmesh *)mesh,
                         .build = build,
                         .view.wants_whole = true};
    wp_status status =
        d.network ? wp_space_deliver(space, &d.network->space, derive(&d, rules)) : WP_NO_MEMORY;
    wp_free(d.portal_nodes);
    WP_ARRAY_FREE(&d.sets);
    WP_ARRAY_FREE(&d.pairs);
    WP_ARRAY_FREE(&d.hull);
    wp_view_free(&d.view);
    return status;
}
