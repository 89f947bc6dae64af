/* The outline's snap-rounded pieces become constrained edges. A walk over the triangles then starts
 * outside, where every layer's winding number is 0, and updates those numbers by the pieces that it
 * steps across. */
#include "geometry/polygon/arrangement.h"

#include <string.h>

#include "geometry/polygon/snap_round.h"

enum {
    UNPAINTED = WP_NO_PAINT - 1
};

/* One piece that lies along a half-edge. */
typedef struct mark {
    uint32_t edge;
    uint32_t layer;
    uint32_t next; /* on the same edge, counted from 1 */
} mark;

typedef struct painting {
    wp_arrangement *arrangement;
    const wp_outline *outline;
    wp_triangle_visit *visit; /* may be NULL */
    void *context;
    uint32_t *first_marks; /* by edge, counted from 1 */
    WP_ARRAY(mark) marks;
    int32_t *windings;  /* by layer */
    uint64_t *covering; /* a bit for each layer whose winding number is positive */
    size_t top_word;    /* no later word of `covering` has a bit set */
    wp_indices stack;
} painting;

static wp_status fix_pieces(painting *work, const wp_pieces *cut, const wp_cancel *cancel)
{
    wp_triangulation *t = &work->arrangement->triangles;
    for (size_t i = 0; i < cut->pieces.count; i++) {
        WP_TRY(wp_cancel_poll(cancel));
        wp_piece piece = cut->pieces.items[i];
        for (uint32_t edge = 0; piece.from != piece.to;
             piece.from = t->edges[wp_twin(edge)].origin) {
            WP_TRY(wp_triangulation_fix(t, piece.from, piece.to, &edge));
            WP_TRY_ALLOC(
                WP_PUSH(&work->marks, (mark){edge, piece.layer, work->first_marks[edge / 2]}));
            work->first_marks[edge / 2] = (uint32_t)work->marks.count;
        }
    }
    return WP_OK;
}

/* Steps into the face of `edge`, from that of its twin. */
static void step_into(painting *work, uint32_t edge)
{
    for (uint32_t i = work->first_marks[edge / 2]; i > 0; i = work->marks.items[i - 1].next) {
        uint32_t layer = work->marks.items[i - 1].layer;
        work->windings[layer] += work->marks.items[i - 1].edge == edge ? 1 : -1;
        work->covering[layer / 64] &= ~(UINT64_C(1) << layer % 64);
        work->covering[layer / 64] |= (uint64_t)(work->windings[layer] > 0) << layer % 64;
        work->top_word = layer / 64 > work->top_word ? layer / 64 : work->top_word;
    }
}

static wp_status paint_triangle(painting *work, uint32_t edge)
{
    uint16_t paint = WP_NO_PAINT;
    if (work->covering[0] & 1) {
        while (work->covering[work->top_word] == 0) {
            work->top_word--;
        }
        size_t bit = 63 - (size_t)__builtin_clzll(work->covering[work->top_word]);
        paint = work->outline->paints.items[work->top_word * 64 + bit];
    }
    for (int i = 0; i < 3; i++, edge = work->arrangement->triangles.edges[edge].next) {
        work->arrangement->paints[edge] = paint;
    }
    bool is_visited = work->visit && (work->covering[0] & 1);
    return is_visited ? work->visit(work->context, edge, work->covering) : WP_OK;
}

/* Paints depth first, and steps back the way it came, so that one set of winding numbers serves
 * throughout. */
static wp_status paint_all(painting *work)
{
    const wp_triangulation *t = &work->arrangement->triangles;
    uint16_t *paints = work->arrangement->paints;
    for (size_t i = 0; i < t->edge_count; i++) {
        paints[i] = UNPAINTED;
    }
    for (uint32_t i = 0, edge = wp_twin(WP_OUTER_EDGE); i < 4; i++, edge = t->edges[edge].next) {
        paints[edge] = WP_NO_PAINT;
    }
    uint32_t entry = WP_OUTER_EDGE;
    WP_TRY(paint_triangle(work, entry));
    for (;;) {
        uint32_t exit = t->edges[entry].next;
        exit = paints[wp_twin(exit)] == UNPAINTED ? exit : t->edges[exit].next;
        if (paints[wp_twin(exit)] == UNPAINTED) {
            WP_TRY_ALLOC(WP_PUSH(&work->stack, entry));
            entry = wp_twin(exit);
            step_into(work, entry);
            WP_TRY(paint_triangle(work, entry));
        } else if (work->stack.count > 0) {
            step_into(work, wp_twin(entry));
            entry = work->stack.items[--work->stack.count];
        } else {
            return WP_OK;
        }
    }
}

static wp_status resolve(painting *work, wp_pieces *cut, const wp_build *build)
{
    wp_arrangement *arrangement = work->arrangement;
    WP_TRY(wp_snap_round(work->outline, build, cut));
    WP_TRY(wp_triangulate(&arrangement->triangles, &cut->fixed_points, build->cancel));
    size_t edge_count = arrangement->triangles.edge_count;
    size_t layer_count = work->outline->paints.count;
    arrangement->paints = wp_allocate(edge_count, sizeof *arrangement->paints);
    work->first_marks = wp_allocate_zeroed(edge_count / 2, sizeof *work->first_marks);
    work->windings = wp_allocate_zeroed(layer_count, sizeof *work->windings);
    work->covering = wp_allocate_zeroed(layer_count / 64 + 1, sizeof *work->covering);
    if (!arrangement->paints || !work->first_marks || !work->windings || !work->covering) {
        return WP_NO_MEMORY;
    }
    WP_TRY(fix_pieces(work, cut, build->cancel));
    return paint_all(work);
}

wp_status wp_arrangement_create(wp_arrangement *arrangement, const wp_outline *outline,
                                const wp_build *build)
{
    return wp_arrangement_visit(arrangement, outline, build, NULL, NULL);
}

wp_status wp_arrangement_visit(wp_arrangement *arrangement, const wp_outline *outline,
                               const wp_build *build, wp_triangle_visit *visit, void *context)
{
    *arrangement = (wp_arrangement){0};
    painting work = {arrangement, outline, visit, context};
    wp_pieces cut = {0};
    wp_status status = resolve(&work, &cut, build);
    WP_ARRAY_FREE(&cut.fixed_points);
    WP_ARRAY_FREE(&cut.pieces);
    WP_ARRAY_FREE(&work.marks);
    WP_ARRAY_FREE(&work.stack);
    wp_free(work.first_marks);
    wp_free(work.windings);
    wp_free(work.covering);
    return status;
}

void wp_arrangement_free(wp_arrangement *arrangement)
{
    wp_triangulation_free(&arrangement->triangles);
    wp_free(arrangement->paints);
    arrangement->paints = NULL;
}

typedef struct tracing {
    const wp_arrangement *arrangement;
    wp_outline *result;
    bool by_paint; /* otherwise the rings go around all that is walkable */
    bool *is_traced;
    wp_fixed_points ring;
} tracing;

static bool is_border(const tracing *work, uint32_t edge)
{
    uint16_t beyond = work->arrangement->paints[wp_twin(edge)];
    return work->by_paint ? beyond != work->arrangement->paints[edge] : beyond == WP_NO_PAINT;
}

/* At each vertex the ring turns through its own area, so areas that touch there stay apart. */
static wp_status trace_ring(tracing *work, uint32_t edge)
{
    const wp_triangulation *t = &work->arrangement->triangles;
    uint32_t layer = work->by_paint ? work->arrangement->paints[edge] + 1U : 0;
    work->ring.count = 0;
    while (!work->is_traced[edge]) {
        work->is_traced[edge] = true;
        WP_TRY_ALLOC(WP_PUSH(&work->ring, wp_edge_origin(t, edge)));
        edge = t->edges[edge].next;
        while (!is_border(work, edge)) {
            edge = t->edges[wp_twin(edge)].next;
        }
    }
    while (work->result->paints.count <= layer) {
        uint16_t paint = (uint16_t)(work->result->paints.count - 1);
        WP_TRY_ALLOC(WP_PUSH(&work->result->paints, paint));
    }
    return wp_outline_add_ring(work->result, work->ring.items, work->ring.count, layer);
}

static wp_status trace_rings(tracing *work, bool by_paint)
{
    const wp_arrangement *arrangement = work->arrangement;
    work->by_paint = by_paint;
    memset(work->is_traced, 0, arrangement->triangles.edge_count);
    for (uint32_t edge = 0; edge < arrangement->triangles.edge_count; edge++) {
        uint16_t paint = arrangement->paints[edge];
        if (paint != WP_NO_PAINT && !(by_paint && paint == work->result->paints.items[0]) &&
            !work->is_traced[edge] && is_border(work, edge)) {
            WP_TRY(trace_ring(work, edge));
        }
    }
    return WP_OK;
}

wp_status wp_outline_simplify(wp_outline *outline, const wp_build *build)
{
    wp_arrangement arrangement;
    tracing work = {.arrangement = &arrangement, .result = outline};
    wp_status status = wp_arrangement_create(&arrangement, outline, build);
    if (status == WP_OK) {
        outline->segments.count = 0;
        outline->paints.count = 1;
        work.is_traced = wp_allocate(arrangement.triangles.edge_count, sizeof(bool));
        status = work.is_traced ? trace_rings(&work, false) : WP_NO_MEMORY;
    }
    if (status == WP_OK) {
        status = trace_rings(&work, true);
    }
    wp_free(work.is_traced);
    WP_ARRAY_FREE(&work.ring);
    wp_arrangement_free(&arrangement);
    return status;
}

wp_status wp_outline_resolve(wp_outline *borders, const wp_outline *outline, const wp_build *build)
{
    wp_arrangement arrangement;
    wp_status status = wp_arrangement_create(&arrangement, outline, build);
    const wp_triangulation *t = &arrangement.triangles;
    for (uint32_t edge = 0; status == WP_OK && edge < t->edge_count; edge++) {
        status = wp_outline_add_border(borders, wp_edge_origin(t, edge),
                                       wp_edge_origin(t, wp_twin(edge)), arrangement.paints[edge],
                                       arrangement.paints[wp_twin(edge)]);
    }
    wp_arrangement_free(&arrangement);
    return status;
}
