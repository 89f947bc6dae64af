#include "navmesh/build/join.h"

#include "navmesh/build/merge.h"
#include "navmesh/build/seams.h"

enum {
    MOST_ON_ONE_EDGE = 8,
    /* Closing a seam may crush a sliver, which leaves a new seam for the next round. */
    MOST_ROUNDS = 4
};

wp_status wp_navmesh_join_half_edges(wp_navmesh *mesh, wp_may_join *may_join, const void *context)
{
    wp_half_edge *half_edges = mesh->half_edges.items;
    size_t count = mesh->half_edges.count;
    wp_keyed *order = wp_allocate(count, sizeof *order);
    WP_TRY_ALLOC(order);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t a = half_edges[i].vertex;
        uint64_t b = half_edges[half_edges[i].next].vertex;
        order[i] = (wp_keyed){a < b ? a << 32 | b : b << 32 | a, i};
    }
    wp_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t a = order[i].item;
        for (size_t j = i + 1;
             j < count && j < i + MOST_ON_ONE_EDGE && order[j].key == order[i].key; j++) {
            uint32_t b = order[j].item;
            if (half_edges[a].twin == WP_NONE && half_edges[b].twin == WP_NONE &&
                half_edges[a].vertex != half_edges[b].vertex &&
                (!may_join || may_join(context, a, b))) {
                half_edges[a].twin = b;
                half_edges[b].twin = a;
            }
        }
    }
    wp_free(order);
    return WP_OK;
}

typedef struct closing {
    const wp_navmesh *old;
    wp_heights *heights;
    wp_noise noise;
    wp_seams seams;
    wp_navmesh *mesh;
    bool may_have_seams; /* of the new mesh */

    /* The rest are for the polygon that is being remade. */
    wp_indices ring; /* its new vertices */
    wp_outline outline;
    wp_navmesh *pieces;
    wp_keyed_list ring_by_fixed_point;
    wp_indices piece;
} closing;

static wp_fixed_point fixed_point_at(const closing *c, size_t index)
{
    return c->mesh->vertices.items[c->ring.items[index % c->ring.count]];
}

static wp_status extend_ring(closing *c, uint32_t vertex)
{
    bool is_repeat = c->ring.count > 0 && wp_fixed_equal(fixed_point_at(c, c->ring.count - 1),
                                                         c->mesh->vertices.items[vertex]);
    return is_repeat || WP_PUSH(&c->ring, vertex) ? WP_OK : WP_NO_MEMORY;
}

static wp_status find_ring(closing *c, uint32_t polygon)
{
    c->ring.count = 0;
    WP_HALF_EDGES_EACH(i, c->old, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(c->old, i);
        WP_TRY(extend_ring(c, c->seams.welded[half_edge->vertex]));
        if (half_edge->twin == WP_NONE) {
            WP_KEYED_EACH (slot, &c->seams.splits, i) {
                WP_TRY(extend_ring(c, c->seams.splits.items[slot].item));
            }
        }
    }
    if (c->ring.count > 1 &&
        wp_fixed_equal(fixed_point_at(c, 0), fixed_point_at(c, c->ring.count - 1))) {
        c->ring.count--;
    }
    return WP_OK;
}

static bool is_convex(const closing *c)
{
    size_t rising_runs = 0;
    for (size_t i = 0; i < c->ring.count; i++) {
        const wp_fixed_point fixed_points[] = {fixed_point_at(c, i), fixed_point_at(c, i + 1),
                                               fixed_point_at(c, i + 2)};
        if (!wp_is_convex(fixed_points[0], fixed_points[1], fixed_points[2])) {
            return false;
        }
        rising_runs +=
            fixed_points[1].y <= fixed_points[0].y && fixed_points[2].y > fixed_points[1].y;
    }
    return rising_runs == 1;
}

/* Whether the ring is so thin that noise alone gives it its shape. */
static bool is_sliver(const closing *c)
{
    wp_int128 twice_area = 0;
    double perimeter = 0;
    for (size_t i = 0; i < c->ring.count; i++) {
        twice_area += wp_cross(fixed_point_at(c, i), fixed_point_at(c, i + 1));
        perimeter += wp_vector_length(wp_vector(fixed_point_at(c, i), fixed_point_at(c, i + 1)));
    }
    return (double)twice_area <= c->noise.across * perimeter / 4;
}

static bool has_wall(const wp_navmesh *mesh, uint32_t polygon)
{
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        if (wp_half_edge_at(mesh, i)->twin == WP_NONE) {
            return true;
        }
    }
    return false;
}

/* Where the ring crosses itself near a sharp tip, a piece has a vertex that is not in the ring.
 * This adds such a vertex. */
static wp_status add_crossing(closing *c, wp_fixed_point at)
{
    wp_point point = wp_fixed_to_point(at);
    wp_position nearest = {{INFINITY, INFINITY}};
    for (size_t i = 0; c->heights->count > 0 && i < c->ring.count; i++) {
        wp_position a = {wp_fixed_to_point(fixed_point_at(c, i)),
                         c->heights->items[c->ring.items[i]]};
        wp_position b = {wp_fixed_to_point(fixed_point_at(c, i + 1)),
                         c->heights->items[c->ring.items[(i + 1) % c->ring.count]]};
        wp_position near = wp_position_between(a, b, wp_nearest_share(a.point, b.point, point));
        if (wp_distance(near.point, point) < wp_distance(nearest.point, point)) {
            nearest = near;
        }
    }
    WP_TRY_ALLOC(WP_PUSH(&c->piece, (uint32_t)c->mesh->vertices.count) &&
                 WP_PUSH(&c->mesh->vertices, at) &&
                 (c->heights->count == 0 || WP_PUSH(c->heights, nearest.height)));
    return WP_OK;
}

static wp_status extend_piece(closing *c, wp_fixed_point at)
{
    WP_KEYED_EACH (slot, &c->ring_by_fixed_point, wp_fixed_hash(at, 0)) {
        uint32_t vertex = c->ring_by_fixed_point.items[slot].item;
        if (wp_fixed_equal(c->mesh->vertices.items[vertex], at)) {
            return WP_PUSH(&c->piece, vertex) ? WP_OK : WP_NO_MEMORY;
        }
    }
    return add_crossing(c, at);
}

/* Adds a concave ring as convex pieces. Noise makes a ring concave by moving a vertex off its
 * wall's line. */
static wp_status add_in_pieces(closing *c, wp_terrain terrain)
{
    const wp_build build = {.max_mesh_vertices = (1 << 20) + 2 * c->ring.count};
    wp_navmesh *pieces = c->pieces;
    pieces->vertices.count = pieces->half_edges.count = pieces->polygons.count = 0;
    c->outline.segments.count = c->outline.paints.count = c->ring_by_fixed_point.count = 0;
    WP_TRY_ALLOC(WP_PUSH(&c->outline.paints, terrain));
    for (size_t i = 0; i < c->ring.count; i++) {
        wp_keyed entry = {wp_fixed_hash(fixed_point_at(c, i), 0), c->ring.items[i]};
        WP_TRY_ALLOC(WP_PUSH(&c->outline.segments,
                             (wp_segment){fixed_point_at(c, i), fixed_point_at(c, i + 1)}) &&
                     WP_PUSH(&c->ring_by_fixed_point, entry));
    }
    wp_sort_keyed(c->ring_by_fixed_point.items, c->ring_by_fixed_point.count);
    WP_TRY(wp_navmesh_add_outline(pieces, &c->outline, true, &build));
    size_t wall_count = 0;
    for (uint32_t polygon = 0; polygon < pieces->polygons.count; polygon++) {
        c->piece.count = 0;
        WP_HALF_EDGES_EACH(i, pieces, polygon)
        {
            WP_TRY(extend_piece(c, wp_half_edge_at(pieces, i)->at));
            wall_count += wp_half_edge_at(pieces, i)->twin == WP_NONE;
        }
        WP_TRY(wp_navmesh_add_polygon(c->mesh, c->piece.items, c->piece.count, terrain));
    }
    c->may_have_seams |= wall_count != c->ring.count;
    return WP_OK;
}

static wp_status remake_polygon(closing *c, uint32_t polygon)
{
    const wp_polygon *old = wp_polygon_at(c->old, polygon);
    size_t first = c->mesh->polygons.count;
    WP_TRY(find_ring(c, polygon));
    bool stays_convex = is_convex(c);
    /* Noise may have flipped a sliver onto its neighbour. It would then take the neighbour's joins,
     * so it is dropped. */
    if (is_sliver(c) && (!stays_convex || has_wall(c->old, polygon))) {
        c->may_have_seams = true;
    } else if (stays_convex) {
        WP_TRY(wp_navmesh_add_polygon(c->mesh, c->ring.items, c->ring.count, old->terrain));
    } else {
        WP_TRY(add_in_pieces(c, old->terrain));
    }
    for (size_t i = first; i < c->mesh->polygons.count; i++) {
        c->mesh->polygons.items[i].origin = old->origin;
    }
    return WP_OK;
}

static wp_status remake(closing *c)
{
    WP_TRY(wp_seams_find(&c->seams, c->old, c->heights, c->noise));
    if (!c->seams.are_any) {
        return WP_OK;
    }
    c->mesh = wp_navmesh_create_like(c->old);
    c->pieces = wp_navmesh_create_like(c->old);
    WP_TRY_ALLOC(c->mesh && c->pieces);
    for (size_t i = 0; i < c->old->vertices.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&c->mesh->vertices, c->old->vertices.items[i]));
    }
    for (uint32_t polygon = 0; polygon < c->old->polygons.count; polygon++) {
        WP_TRY(remake_polygon(c, polygon));
    }
    c->may_have_seams |= c->mesh->vertices.count > c->old->vertices.count;
    return wp_navmesh_join_half_edges(c->mesh, NULL, NULL);
}

static void free_scratch(closing *c)
{
    wp_seams_free(&c->seams);
    WP_ARRAY_FREE(&c->ring);
    wp_outline_free(&c->outline);
    wp_navmesh_release(c->pieces);
    WP_ARRAY_FREE(&c->ring_by_fixed_point);
    WP_ARRAY_FREE(&c->piece);
}

wp_status wp_navmesh_close_seams(wp_navmesh **closed, const wp_navmesh *mesh, wp_heights *heights,
                                 double agent_height)
{
    wp_noise noise = wp_navmesh_noise(mesh, heights, agent_height);
    wp_navmesh *latest = NULL;
    wp_status status = WP_OK;
    bool may_have_seams = true;
    for (int round = 0; status == WP_OK && may_have_seams && round < MOST_ROUNDS; round++) {
        closing c = {latest ? latest : mesh, heights, noise};
        status = remake(&c);
        free_scratch(&c);
        may_have_seams = c.may_have_seams;
        if (c.mesh) {
            wp_navmesh_release(latest);
            latest = c.mesh;
        }
    }
    return wp_navmesh_deliver(closed, latest, status);
}
