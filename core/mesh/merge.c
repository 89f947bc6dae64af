/* Edges between faces of one paint are taken out wherever the joined face stays convex (Hertel and
 * Mehlhorn, 1983). The longest go first, which leaves the narrow places as the sides between
 * polygons. That often leaves a corner with two edges where one, better aimed, would do. So then
 * each face is shared out between two of its neighbours, if one cut from that corner allows it. */
#include "mesh/merge.h"

#include <stdlib.h>

#include "base/sort.h"
#include "geometry/hilbert.h"
#include "geometry/overlay.h"

/* Finding a point in a polygon takes time in proportion to its sides. */
enum {
    MOST_SIDES = 128
};

typedef struct merging {
    wp_mesh *mesh;
    bool is_patch;
    wp_triangulation *t;
    wp_half_edge *edges;
    uint16_t *paints; /* an edge that is taken out loses its paint */
    uint32_t *previous;
    uint32_t *sides;    /* each half-edge's side of the mesh */
    uint32_t *vertices; /* each spot's vertex of the mesh, counted from 1 */
    wp_keyed *order;
} merging;

static wp_spot start_of(const merging *m, uint32_t edge)
{
    return wp_edge_origin(m->t, edge);
}

static wp_spot end_of(const merging *m, uint32_t edge)
{
    return wp_edge_origin(m->t, wp_twin(edge));
}

static bool is_inner(const merging *m, uint32_t edge)
{
    return m->paints[edge] != WP_NO_PAINT && m->paints[edge] == m->paints[wp_twin(edge)];
}

/* Whether the corner at the edge's start would be convex without it. */
static bool stays_convex(const merging *m, uint32_t edge)
{
    return wp_is_convex(start_of(m, m->previous[edge]), start_of(m, edge),
                        end_of(m, m->edges[wp_twin(edge)].next));
}

/* Whether the faces on both sides are small enough to be one. */
static bool has_room(const merging *m, uint32_t edge)
{
    size_t count = 0;
    for (uint32_t half = edge & ~1U; half <= (edge | 1); half++) {
        for (uint32_t other = m->edges[half].next; other != half; other = m->edges[other].next) {
            count++;
        }
    }
    return count < MOST_SIDES;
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
            double length = wp_way_length(wp_way(start_of(m, edge), end_of(m, edge)));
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
    wp_spot at;
    wp_spot before;
    wp_spot after;
} corner;

static bool can_cut_to(const merging *m, const corner *c, wp_spot end)
{
    return wp_is_convex(c->before, c->at, end) && wp_is_convex(end, c->at, c->after) &&
           wp_orient(start_of(m, c->in), c->at, end) > 0 &&
           wp_orient(c->at, end_of(m, c->out), end) > 0;
}

/* A spot exactly on the wall, in the middle of the stretch that a cut could end on. */
static bool find_spot_on_wall(const merging *m, const corner *c, uint32_t wall, wp_spot *spot)
{
    wp_spot start = start_of(m, wall);
    wp_spot way = wp_way(start, end_of(m, wall));
    const wp_spot limits[] = {wp_way(c->before, c->at), wp_way(c->at, c->after)};
    double shares[] = {0, 1};
    for (size_t i = 0; i < 2; i++) {
        double at_start = (double)wp_cross(limits[i], wp_way(c->at, start));
        double slope = (double)wp_cross(limits[i], way);
        shares[0] = slope > 0 ? wp_max(shares[0], -at_start / slope) : shares[0];
        shares[1] = slope < 0 ? wp_min(shares[1], -at_start / slope) : shares[1];
    }
    int64_t parts = llabs(way.x);
    for (int64_t other = llabs(way.y); other != 0;) {
        int64_t rest = parts % other;
        parts = other;
        other = rest;
    }
    int64_t part = llrint(wp_clamp((shares[0] + shares[1]) / 2, 0, 1) * (double)parts);
    if (part <= 0 || part >= parts) {
        return false;
    }
    *spot = (wp_spot){start.x + way.x / parts * part, start.y + way.y / parts * part};
    return can_cut_to(m, c, *spot);
}

/* Both edges of the corner go. One comes back as the cut, which ends where `last` does or, if
 * `spot` is given, there on it; the other then comes back as the rest of `last`. */
static wp_status cut(merging *m, const corner *c, uint32_t last, const wp_spot *spot)
{
    uint16_t paint = m->paints[c->in];
    uint32_t arriving = m->previous[wp_twin(c->in)];
    WP_NEED(!spot || WP_PUSH(&m->t->spots, *spot));
    take_out(m, c->in);
    take_out(m, c->out);
    if (spot) {
        m->edges[wp_twin(c->in)].origin = m->edges[wp_twin(last)].origin;
        m->edges[c->in].origin = m->edges[wp_twin(last)].origin = (uint32_t)m->t->spots.count - 1;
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
        wp_spot spot;
        if (m->paints[wp_twin(edge)] == WP_NO_PAINT && find_spot_on_wall(m, &c, edge, &spot)) {
            return cut(m, &c, edge, &spot);
        }
    }
    return WP_OK;
}

static wp_status add_face(merging *m, uint32_t first)
{
    uint32_t *sides = m->sides;
    wp_mesh *mesh = m->mesh;
    uint32_t vertices[MOST_SIDES];
    uint32_t count = 0;
    for (uint32_t edge = first; sides[edge] == WP_NONE; edge = m->edges[edge].next) {
        uint32_t *vertex = &m->vertices[m->edges[edge].origin];
        if (*vertex == 0) {
            WP_NEED(WP_PUSH(&mesh->vertices, wp_edge_origin(m->t, edge)));
            *vertex = (uint32_t)mesh->vertices.count;
        }
        sides[edge] = (uint32_t)mesh->sides.count + count;
        vertices[count++] = *vertex - 1;
    }
    return wp_mesh_add_polygon(mesh, vertices, count, m->paints[first]);
}

/* Polygons are numbered along a Hilbert curve, so that a search keeps to a little memory. */
static wp_status add_faces(merging *m)
{
    wp_box bounds = WP_EMPTY_BOX;
    for (size_t i = 0; i < m->t->spots.count; i++) {
        bounds = wp_box_with(bounds, wp_spot_point(m->t->spots.items[i]));
    }
    size_t count = 0;
    for (uint32_t first = 0; first < m->t->edge_count; first++) {
        if (m->paints[first] != WP_NO_PAINT && m->sides[first] != WP_NONE) {
            m->order[count++] =
                (wp_keyed){wp_hilbert_key(&bounds, wp_spot_point(start_of(m, first))), first};
            for (uint32_t edge = first; m->sides[edge] != WP_NONE; edge = m->edges[edge].next) {
                m->sides[edge] = WP_NONE;
            }
        }
    }
    wp_sort_keyed(m->order, count);
    m->vertices = wp_allocate_zeroed(m->t->spots.count, sizeof *m->vertices);
    WP_NEED(m->vertices);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(add_face(m, m->order[i].item));
    }
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        if (m->paints[edge] != WP_NO_PAINT && m->paints[wp_twin(edge)] != WP_NO_PAINT) {
            m->mesh->sides.items[m->sides[edge]].twin = m->sides[wp_twin(edge)];
        }
    }
    return WP_OK;
}

static wp_status merge(merging *m)
{
    WP_NEED(m->previous && m->sides && m->order);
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

static wp_status add_overlay(wp_mesh *mesh, wp_overlay *overlay, bool is_patch)
{
    wp_triangulation *t = &overlay->triangles;
    merging m = {.mesh = mesh,
                 .is_patch = is_patch,
                 .t = t,
                 .edges = t->edges,
                 .paints = overlay->paints,
                 .previous = wp_allocate(t->edge_count, sizeof(uint32_t)),
                 .sides = wp_allocate_zeroed(t->edge_count, sizeof(uint32_t)),
                 .order = wp_allocate(t->edge_count / 2, sizeof(wp_keyed))};
    wp_status status = merge(&m);
    wp_free(m.previous);
    wp_free(m.sides);
    wp_free(m.vertices);
    wp_free(m.order);
    return status;
}

wp_status wp_mesh_add_outline(wp_mesh *mesh, const wp_outline *outline, bool is_patch,
                              const wp_build *build)
{
    wp_overlay overlay;
    wp_status status = wp_overlay_create(&overlay, outline, build);
    if (status == WP_OK) {
        status = add_overlay(mesh, &overlay, is_patch);
    }
    wp_overlay_free(&overlay);
    return status;
}
