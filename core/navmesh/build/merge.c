/* An edge between two faces of one paint is removed if the joined face stays convex (Hertel and
 * Mehlhorn, 1983). The longest edges go first, which leaves the narrow places as the portals
 * between polygons.
 *
 * That often leaves a corner with two edges where one better-aimed edge would do. So each face is
 * then shared out between two of its neighbours, if one cut from such a corner allows it. */
#include "navmesh/build/merge.h"

#include <stdlib.h>

#include "base/assert.h"
#include "base/containers/sort.h"
#include "geometry/hilbert.h"
#include "geometry/polygon/arrangement.h"

/* Polygons are kept to this size, since locating a point takes time in proportion to the edges. */
enum {
    MOST_HALF_EDGES = 128
};

typedef struct merging {
    wp_navmesh *mesh;
    bool is_patch;
    wp_triangulation *t;
    wp_triangle_edge *edges;
    uint16_t *paints; /* an edge that is taken out loses its paint */
    uint32_t *previous;
    uint32_t *half_edges; /* by edge: its half-edge in the mesh */
    uint32_t *vertices;   /* by point: its vertex in the mesh, counted from 1 */
    wp_keyed *order;
} merging;

static wp_fixed_point start_of(const merging *m, uint32_t edge)
{
    return wp_edge_origin(m->t, edge);
}

static wp_fixed_point end_of(const merging *m, uint32_t edge)
{
    return wp_edge_origin(m->t, wp_twin(edge));
}

static bool is_inner(const merging *m, uint32_t edge)
{
    return m->paints[edge] != WP_NO_PAINT && m->paints[edge] == m->paints[wp_twin(edge)];
}

/* Whether the corner at the edge's start would be convex without the edge. */
static bool stays_convex(const merging *m, uint32_t edge)
{
    return wp_is_convex(start_of(m, m->previous[edge]), start_of(m, edge),
                        end_of(m, m->edges[wp_twin(edge)].next));
}

/* Whether the faces on both sides of the edge are small enough to be merged. */
static bool has_room(const merging *m, uint32_t edge)
{
    size_t count = 0;
    for (uint32_t half = edge & ~1U; half <= (edge | 1); half++) {
        for (uint32_t other = m->edges[half].next; other != half; other = m->edges[other].next) {
            count++;
        }
    }
    return count < MOST_HALF_EDGES;
}

static void link_edges(merging *m, uint32_t before, uint32_t after)
{
    m->edges[before].next = after;
    m->previous[after] = before;
}

static void take_out(merging *m, uint32_t edge)
{
    link_edges(m, m->previous[edge], m->edges[wp_twin(edge)].next);
    link_edges(m, m->previous[wp_twin(edge)], m->edges[edge].next);
    m->paints[edge] = m->paints[wp_twin(edge)] = WP_NO_PAINT;
}

static void take_out_all_that_can_go(merging *m)
{
    size_t count = 0;
    for (uint32_t edge = 0; edge < m->t->edge_count; edge += 2) {
        if (is_inner(m, edge)) {
            double length = wp_vector_length(wp_vector(start_of(m, edge), end_of(m, edge)));
            m->order[count++] = (wp_keyed){~wp_key_of(length), edge};
        }
    }
    wp_sort_keyed(m->order, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t edge = m->order[i].item;
        if (stays_convex(m, edge) && stays_convex(m, wp_twin(edge)) && has_room(m, edge)) {
            take_out(m, edge);
        }
    }
}

/* The corner of a face between two edges, and the neighbours' vertices on either side of it. */
typedef struct corner {
    uint32_t in;
    uint32_t out;
    wp_fixed_point at;
    wp_fixed_point before;
    wp_fixed_point after;
} corner;

static bool can_cut_to(const merging *m, const corner *c, wp_fixed_point end)
{
    return wp_is_convex(c->before, c->at, end) && wp_is_convex(end, c->at, c->after) &&
           wp_orient(start_of(m, c->in), c->at, end) > 0 &&
           wp_orient(c->at, end_of(m, c->out), end) > 0;
}

/* Finds a lattice point exactly on the wall, in the middle of the stretch that a cut could end
 * on. */
static bool find_fixed_point_on_wall(const merging *m, const corner *c, uint32_t wall,
                                     wp_fixed_point *at)
{
    wp_fixed_point start = start_of(m, wall);
    wp_fixed_point vector = wp_vector(start, end_of(m, wall));
    const wp_fixed_point limits[] = {wp_vector(c->before, c->at), wp_vector(c->at, c->after)};
    double shares[] = {0, 1};
    for (size_t i = 0; i < 2; i++) {
        double at_start = (double)wp_cross(limits[i], wp_vector(c->at, start));
        double slope = (double)wp_cross(limits[i], vector);
        shares[0] = slope > 0 ? wp_max(shares[0], -at_start / slope) : shares[0];
        shares[1] = slope < 0 ? wp_min(shares[1], -at_start / slope) : shares[1];
    }
    int64_t parts = llabs(vector.x);
    for (int64_t other = llabs(vector.y); other != 0;) {
        int64_t rest = parts % other;
        parts = other;
        other = rest;
    }
    int64_t part = llrint(wp_clamp((shares[0] + shares[1]) / 2, 0, 1) * (double)parts);
    if (part <= 0 || part >= parts) {
        return false;
    }
    *at = (wp_fixed_point){start.x + vector.x / parts * part, start.y + vector.y / parts * part};
    return can_cut_to(m, c, *at);
}

/* Removes both edges of the corner, and reuses one as the cut. The cut ends where `last` ends. If
 * `at` is given, the cut ends at that point of `last`, and the other edge is reused as the
 * rest of `last`. */
static wp_status cut(merging *m, const corner *c, uint32_t last, const wp_fixed_point *at)
{
    uint16_t paint = m->paints[c->in];
    uint32_t arriving = m->previous[wp_twin(c->in)];
    WP_TRY_ALLOC(!at || WP_PUSH(&m->t->fixed_points, *at));
    take_out(m, c->in);
    take_out(m, c->out);
    if (at) {
        m->edges[wp_twin(c->in)].origin = m->edges[wp_twin(last)].origin;
        m->edges[c->in].origin = m->edges[wp_twin(last)].origin =
            (uint32_t)m->t->fixed_points.count - 1;
        m->paints[c->in] = paint;
        link_edges(m, c->in, m->edges[last].next);
        link_edges(m, last, c->in);
    }
    m->edges[wp_twin(c->out)].origin = m->edges[wp_twin(last)].origin;
    m->paints[c->out] = m->paints[wp_twin(c->out)] = paint;
    link_edges(m, wp_twin(c->out), m->edges[arriving].next);
    link_edges(m, c->out, m->edges[last].next);
    link_edges(m, arriving, c->out);
    link_edges(m, last, wp_twin(c->out));
    return WP_OK;
}

static wp_status try_sharing_out(merging *m, uint32_t in)
{
    uint32_t out = m->edges[in].next;
    if (!is_inner(m, in) || !is_inner(m, out) || !stays_convex(m, in) ||
        !stays_convex(m, wp_twin(out)) || !has_room(m, in) || !has_room(m, out)) {
        return WP_OK;
    }
    corner c = {in, out, start_of(m, out), start_of(m, m->previous[wp_twin(in)]),
                end_of(m, m->edges[wp_twin(out)].next)};
    for (uint32_t edge = m->edges[out].next; edge != in; edge = m->edges[edge].next) {
        if (can_cut_to(m, &c, end_of(m, edge))) {
            return cut(m, &c, edge, NULL);
        }
    }
    for (uint32_t edge = m->edges[out].next; !m->is_patch && edge != in;
         edge = m->edges[edge].next) {
        wp_fixed_point at;
        if (m->paints[wp_twin(edge)] == WP_NO_PAINT && find_fixed_point_on_wall(m, &c, edge, &at)) {
            return cut(m, &c, edge, &at);
        }
    }
    return WP_OK;
}

static wp_status add_face(merging *m, uint32_t first)
{
    uint32_t *half_edges = m->half_edges;
    wp_navmesh *mesh = m->mesh;
    uint32_t vertices[MOST_HALF_EDGES];
    uint32_t count = 0;
    for (uint32_t edge = first; half_edges[edge] == WP_NONE; edge = m->edges[edge].next) {
        uint32_t *vertex = &m->vertices[m->edges[edge].origin];
        WP_ASSERT(count < MOST_HALF_EDGES);
        if (*vertex == 0) {
            WP_TRY_ALLOC(WP_PUSH(&mesh->vertices, wp_edge_origin(m->t, edge)));
            *vertex = (uint32_t)mesh->vertices.count;
        }
        half_edges[edge] = (uint32_t)mesh->half_edges.count + count;
        vertices[count++] = *vertex - 1;
    }
    return wp_navmesh_add_polygon(mesh, vertices, count, m->paints[first]);
}

/* Polygons are numbered along a Hilbert curve, so that a search touches little memory. */
static wp_status add_faces(merging *m)
{
    wp_box bounds = WP_EMPTY_BOX;
    for (size_t i = 0; i < m->t->fixed_points.count; i++) {
        bounds = wp_box_with(bounds, wp_fixed_to_point(m->t->fixed_points.items[i]));
    }
    size_t count = 0;
    for (uint32_t first = 0; first < m->t->edge_count; first++) {
        if (m->paints[first] != WP_NO_PAINT && m->half_edges[first] != WP_NONE) {
            m->order[count++] =
                (wp_keyed){wp_hilbert_key(&bounds, wp_fixed_to_point(start_of(m, first))), first};
            for (uint32_t edge = first; m->half_edges[edge] != WP_NONE;
                 edge = m->edges[edge].next) {
                m->half_edges[edge] = WP_NONE;
            }
        }
    }
    wp_sort_keyed(m->order, count);
    m->vertices = wp_allocate_zeroed(m->t->fixed_points.count, sizeof *m->vertices);
    WP_TRY_ALLOC(m->vertices);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(add_face(m, m->order[i].item));
    }
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        if (m->paints[edge] != WP_NO_PAINT && m->paints[wp_twin(edge)] != WP_NO_PAINT) {
            m->mesh->half_edges.items[m->half_edges[edge]].twin = m->half_edges[wp_twin(edge)];
        }
    }
    return WP_OK;
}

static wp_status merge(merging *m)
{
    WP_TRY_ALLOC(m->previous && m->half_edges && m->order);
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        m->previous[m->edges[edge].next] = edge;
    }
    take_out_all_that_can_go(m);
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        WP_TRY(try_sharing_out(m, edge));
    }
    take_out_all_that_can_go(m);
    return add_faces(m);
}

static wp_status add_arrangement(wp_navmesh *mesh, wp_arrangement *arrangement, bool is_patch)
{
    wp_triangulation *t = &arrangement->triangles;
    merging m = {.mesh = mesh,
                 .is_patch = is_patch,
                 .t = t,
                 .edges = t->edges,
                 .paints = arrangement->paints,
                 .previous = wp_allocate(t->edge_count, sizeof(uint32_t)),
                 .half_edges = wp_allocate_zeroed(t->edge_count, sizeof(uint32_t)),
                 .order = wp_allocate(t->edge_count / 2, sizeof(wp_keyed))};
    wp_status status = merge(&m);
    wp_free(m.previous);
    wp_free(m.half_edges);
    wp_free(m.vertices);
    wp_free(m.order);
    return status;
}

wp_status wp_navmesh_add_outline(wp_navmesh *mesh, const wp_outline *outline, bool is_patch,
                                 const wp_build *build)
{
    wp_arrangement arrangement;
    wp_status status = wp_arrangement_create(&arrangement, outline, build);
    if (status == WP_OK) {
        status = add_arrangement(mesh, &arrangement, is_patch);
    }
    wp_arrangement_free(&arrangement);
    return status;
}
