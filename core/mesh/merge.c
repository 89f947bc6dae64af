/* Edges between faces of one paint are taken out wherever the joined face stays convex (Hertel and
 * Mehlhorn, 1983). The longest go first, which leaves the narrow places as the sides between
 * polygons. */
#include "mesh/merge.h"

#include "base/sets.h"
#include "base/sort.h"
#include "geometry/hilbert.h"

/* Finding a point in a polygon takes time in proportion to its sides. */
enum {
    MOST_SIDES = 128
};

typedef struct merging {
    wp_mesh *mesh;
    const wp_triangulation *t;
    wp_half_edge *edges;
    uint16_t *paints; /* an edge that is taken out loses its paint */
    uint32_t *previous;
    uint32_t *faces;       /* sets of half-edges */
    uint32_t *side_counts; /* by face; later, each half-edge's side of the mesh */
    uint32_t *vertices;    /* each spot's vertex of the mesh, counted from 1 */
    wp_keyed *order;
} merging;

/* Whether the corner at the edge's origin would be convex without it. */
static bool stays_convex(const merging *m, uint32_t edge)
{
    wp_spot before = wp_edge_origin(m->t, m->previous[edge]);
    wp_spot at = wp_edge_origin(m->t, edge);
    wp_spot after = wp_edge_origin(m->t, wp_twin(m->edges[wp_twin(edge)].next));
    return wp_orient(before, at, after) > 0 || wp_goes_straight(before, at, after);
}

static void try_removing(merging *m, uint32_t edge)
{
    const uint32_t halves[] = {edge, wp_twin(edge)};
    uint32_t a = wp_sets_find(m->faces, halves[0]);
    uint32_t b = wp_sets_find(m->faces, halves[1]);
    uint32_t side_count = m->side_counts[a] + m->side_counts[b] - 2;
    if (side_count > MOST_SIDES || !stays_convex(m, halves[0]) || !stays_convex(m, halves[1])) {
        return;
    }
    wp_sets_join(m->faces, a, b);
    m->side_counts[a] = m->side_counts[b] = side_count;
    for (size_t i = 0; i < 2; i++) {
        uint32_t before = m->previous[halves[i]];
        uint32_t after = m->edges[halves[!i]].next;
        m->edges[before].next = after;
        m->previous[after] = before;
        m->paints[halves[i]] = WP_NO_PAINT;
    }
}

static void remove_edges(merging *m)
{
    size_t count = 0;
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        m->previous[m->edges[edge].next] = m->faces[edge] = edge;
        m->side_counts[edge] = 3;
    }
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        wp_sets_join(m->faces, edge, m->edges[edge].next);
        if (edge % 2 == 0 && m->paints[edge] != WP_NO_PAINT &&
            m->paints[edge] == m->paints[wp_twin(edge)]) {
            wp_spot way = wp_way(wp_edge_origin(m->t, edge), wp_edge_origin(m->t, wp_twin(edge)));
            m->order[count++] = (wp_keyed){~wp_key_of(wp_way_length(way)), edge};
        }
    }
    wp_sort_keyed(m->order, count);
    for (size_t i = 0; i < count; i++) {
        try_removing(m, m->order[i].item);
    }
}

static wp_status add_face(merging *m, uint32_t first, uint32_t *sides)
{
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
    uint32_t *sides = m->side_counts;
    wp_box bounds = WP_EMPTY_BOX;
    for (size_t i = 0; i < m->t->spots.count; i++) {
        bounds = wp_box_with(bounds, wp_spot_point(m->t->spots.items[i]));
    }
    size_t count = 0;
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        sides[edge] = WP_NONE;
        uint32_t *face = &m->previous[wp_sets_find(m->faces, edge)];
        if (m->paints[edge] != WP_NO_PAINT && *face != WP_NONE) {
            *face = WP_NONE; /* `previous` has done its work, and now marks the faces listed */
            wp_point at = wp_spot_point(wp_edge_origin(m->t, edge));
            m->order[count++] = (wp_keyed){wp_hilbert_key(&bounds, at), edge};
        }
    }
    wp_sort_keyed(m->order, count);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(add_face(m, m->order[i].item, sides));
    }
    for (uint32_t edge = 0; edge < m->t->edge_count; edge++) {
        if (sides[edge] != WP_NONE) {
            m->mesh->sides.items[sides[edge]].twin = sides[wp_twin(edge)];
        }
    }
    return WP_OK;
}

wp_status wp_mesh_merge(wp_mesh *mesh, wp_overlay *overlay)
{
    const wp_triangulation *t = &overlay->triangles;
    merging m = {.mesh = mesh,
                 .t = t,
                 .edges = t->edges,
                 .paints = overlay->paints,
                 .previous = wp_allocate(t->edge_count, sizeof(uint32_t)),
                 .faces = wp_allocate(t->edge_count, sizeof(uint32_t)),
                 .side_counts = wp_allocate(t->edge_count, sizeof(uint32_t)),
                 .vertices = wp_allocate_zeroed(t->spots.count, sizeof(uint32_t)),
                 .order = wp_allocate(t->edge_count / 2, sizeof(wp_keyed))};
    wp_status status = WP_NO_MEMORY;
    if (m.previous && m.faces && m.side_counts && m.vertices && m.order) {
        remove_edges(&m);
        status = add_faces(&m);
    }
    wp_free(m.previous);
    wp_free(m.faces);
    wp_free(m.side_counts);
    wp_free(m.vertices);
    wp_free(m.order);
    return status;
}
