/* Points are inserted one by one, and edges are flipped until each is Delaunay (Lawson, 1977). The
 * order is BRIO: rounds that double in size, each along a Hilbert curve. That is random enough to
 * keep flips few, and ordered enough that each point is found near the last (Amenta, Choi and Rote,
 * 2003). A constrained edge is made by flipping away the edges that cross it (Sloan, 1993). */
#include "geometry/polygon/triangulation.h"

#include "base/assert.h"
#include "base/containers/sort.h"
#include "base/random.h"
#include "geometry/hilbert.h"

#define FAR (INT64_C(1) << 41)

static uint32_t next(const wp_triangulation *t, uint32_t edge)
{
    return t->edges[edge].next;
}

static wp_fixed_point target(const wp_triangulation *t, uint32_t edge)
{
    return wp_edge_origin(t, wp_twin(edge));
}

/* The third corner of the edge's triangle. */
static wp_fixed_point apex(const wp_triangulation *t, uint32_t edge)
{
    return target(t, next(t, edge));
}

static uint32_t add_edge(wp_triangulation *t, uint32_t from, uint32_t to)
{
    uint32_t edge = (uint32_t)t->edge_count;
    t->edge_count += 2;
    t->edges[edge].origin = from;
    t->edges[edge + 1].origin = to;
    t->leaving[from] = edge;
    return edge;
}

static void link_triangle(wp_triangulation *t, uint32_t a, uint32_t b, uint32_t c)
{
    t->edges[a].next = b;
    t->edges[b].next = c;
    t->edges[c].next = a;
}

/* Turns the edge into the other diagonal of its two triangles, and queues the four edges around it
 * to be checked. */
static wp_status flip(wp_triangulation *t, uint32_t edge)
{
    WP_ASSERT(!t->is_fixed[edge / 2]);
    uint32_t twin = wp_twin(edge);
    const uint32_t around[] = {next(t, edge), next(t, next(t, edge)), next(t, twin),
                               next(t, next(t, twin))};
    t->leaving[t->edges[edge].origin] = around[2];
    t->leaving[t->edges[twin].origin] = around[0];
    t->edges[edge].origin = t->edges[around[3]].origin;
    t->edges[twin].origin = t->edges[around[1]].origin;
    link_triangle(t, edge, around[1], around[2]);
    link_triangle(t, twin, around[3], around[0]);
    for (size_t i = 0; i < WP_COUNT(around); i++) {
        WP_TRY_ALLOC(WP_PUSH(&t->unchecked, around[i]));
    }
    return WP_OK;
}

static wp_status restore_delaunay(wp_triangulation *t)
{
    while (t->unchecked.count > 0) {
        uint32_t edge = t->unchecked.items[--t->unchecked.count];
        if (!t->is_fixed[edge / 2] && wp_in_circle(wp_edge_origin(t, edge), target(t, edge),
                                                   apex(t, edge), apex(t, wp_twin(edge)))) {
            WP_TRY(flip(t, edge));
        }
    }
    return WP_OK;
}

/* Finds an edge of the triangle that holds a point. In a Delaunay triangulation this walk always
 * ends. */
static uint32_t walk_to(const wp_triangulation *t, uint32_t edge, wp_fixed_point point)
{
    for (int passed = 0; passed < 3;) {
        bool is_beyond = wp_orient(wp_edge_origin(t, edge), target(t, edge), point) < 0;
        edge = next(t, is_beyond ? wp_twin(edge) : edge);
        passed = is_beyond ? 1 : passed + 1;
    }
    return edge;
}

static wp_status insert(wp_triangulation *t, uint32_t index, uint32_t near_edge)
{
    wp_fixed_point point = t->fixed_points.items[index];
    uint32_t first = walk_to(t, near_edge, point);
    const uint32_t sides[] = {first, next(t, first), next(t, next(t, first))};
    uint32_t spokes[3];
    for (size_t i = 0; i < 3; i++) {
        spokes[i] = add_edge(t, index, t->edges[sides[i]].origin);
    }
    for (size_t i = 0; i < 3; i++) {
        link_triangle(t, spokes[i], sides[i], wp_twin(spokes[(i + 1) % 3]));
    }
    for (size_t i = 0; i < 3; i++) {
        /* A point on an edge has made a flat triangle there. */
        if (wp_orient(wp_edge_origin(t, sides[i]), target(t, sides[i]), point) == 0) {
            WP_TRY(flip(t, sides[i]));
        } else if (!WP_PUSH(&t->unchecked, sides[i])) {
            return WP_NO_MEMORY;
        }
    }
    return restore_delaunay(t);
}

static void start_with_frame(wp_triangulation *t)
{
    static const wp_fixed_point corners[] = {{-FAR, -FAR}, {FAR, -FAR}, {FAR, FAR}, {-FAR, FAR}};
    uint32_t first = (uint32_t)t->fixed_points.count;
    for (uint32_t i = 0; i < 4; i++) {
        t->fixed_points.items[t->fixed_points.count++] = corners[i];
        uint32_t edge = add_edge(t, first + i, first + (i + 1) % 4);
        t->is_fixed[edge / 2] = true;
        t->edges[wp_twin(edge)].next = wp_twin((edge + 6) % 8);
    }
    uint32_t diagonal = add_edge(t, first + 2, first);
    link_triangle(t, 0, 2, diagonal);
    link_triangle(t, 4, 6, wp_twin(diagonal));
}

static wp_status insert_all(wp_triangulation *t, wp_keyed *order, const wp_cancel *cancel)
{
    size_t count = t->fixed_points.count;
    wp_box bounds = WP_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        bounds = wp_box_with(bounds, wp_fixed_to_point(t->fixed_points.items[i]));
    }
    wp_random random = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t turn = 63 - (uint64_t)__builtin_ctzll(wp_random_bits(&random) | UINT64_C(1) << 63);
        uint64_t place = wp_hilbert_key(&bounds, wp_fixed_to_point(t->fixed_points.items[i]));
        order[i] = (wp_keyed){turn << 56 | place, (uint32_t)i};
    }
    wp_sort_keyed(order, count);
    start_with_frame(t);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(insert(t, order[i].item, i > 0 ? t->leaving[order[i - 1].item] : WP_OUTER_EDGE));
    }
    return WP_OK;
}

wp_status wp_triangulate(wp_triangulation *result, wp_fixed_points *fixed_points,
                         const wp_cancel *cancel)
{
    size_t edge_count = 3 * fixed_points->count + 5;
    *result = (wp_triangulation){
        .fixed_points = *fixed_points,
        .edges = wp_allocate_zeroed(2 * edge_count, sizeof(wp_triangle_edge)),
        .is_fixed = wp_allocate_zeroed(edge_count, sizeof(bool)),
        .leaving = wp_allocate_zeroed(fixed_points->count + 4, sizeof(uint32_t)),
    };
    *fixed_points = (wp_fixed_points){0};
    wp_keyed *order = wp_allocate(result->fixed_points.count, sizeof *order);
    bool has_memory = result->edges && result->is_fixed && result->leaving && order &&
                      WP_RESERVE(&result->fixed_points, 4);
    wp_status status = has_memory ? insert_all(result, order, cancel) : WP_NO_MEMORY;
    wp_free(order);
    return status;
}

/* The half-edge from `from` that points at `goal`, or else the one just to the right of it. */
static uint32_t turn_towards(const wp_triangulation *t, uint32_t from, wp_fixed_point goal)
{
    wp_fixed_point start = t->fixed_points.items[from];
    uint32_t edge = t->leaving[from];
    while (wp_orient(start, goal, target(t, edge)) > 0 ||
           wp_orient(start, goal, apex(t, edge)) <= 0) {
        edge = next(t, wp_twin(edge));
    }
    return edge;
}

/* Lists the edges that the segment crosses, from `edge` on, and sets `end` to the first vertex that
 * it meets. */
static wp_status list_crossing(wp_triangulation *t, uint32_t edge, wp_fixed_point start,
                               wp_fixed_point *end)
{
    t->crossing.count = 0;
    for (;;) {
        if (t->is_fixed[edge / 2]) {
            return WP_GEOMETRY_FAILED;
        }
        WP_TRY_ALLOC(WP_PUSH(&t->crossing, edge));
        edge = wp_twin(edge);
        int side = wp_orient(start, *end, apex(t, edge));
        if (side == 0) {
            *end = apex(t, edge);
            return WP_OK;
        }
        edge = side > 0 ? next(t, edge) : next(t, next(t, edge));
    }
}

/* Some edge in the list can always be flipped, so each pass makes progress. */
static wp_status flip_crossing(wp_triangulation *t, wp_fixed_point start, wp_fixed_point end)
{
    while (t->crossing.count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < t->crossing.count; i++) {
            uint32_t edge = t->crossing.items[i];
            wp_fixed_point left = apex(t, edge);
            wp_fixed_point right = apex(t, wp_twin(edge));
            bool can_flip = wp_orient(right, left, wp_edge_origin(t, edge)) > 0 &&
                            wp_orient(right, left, target(t, edge)) < 0;
            if (can_flip) {
                WP_TRY(flip(t, edge));
            }
            if (!can_flip || wp_orient(start, end, left) * wp_orient(start, end, right) < 0) {
                t->crossing.items[kept++] = edge;
            } else if (!WP_PUSH(&t->unchecked, edge)) {
                return WP_NO_MEMORY;
            }
        }
        /* Passes alternate in direction, since a flip often frees the one before it. */
        t->crossing.count = kept;
        WP_REVERSE(&t->crossing);
    }
    return WP_OK;
}

wp_status wp_triangulation_fix(wp_triangulation *t, uint32_t from, uint32_t to, uint32_t *edge)
{
    wp_fixed_point start = t->fixed_points.items[from];
    wp_fixed_point end = t->fixed_points.items[to];
    *edge = turn_towards(t, from, end);
    if (wp_orient(start, end, target(t, *edge)) != 0) {
        WP_TRY(list_crossing(t, next(t, *edge), start, &end));
        WP_TRY(flip_crossing(t, start, end));
        *edge = turn_towards(t, from, end);
    }
    t->is_fixed[*edge / 2] = true;
    return restore_delaunay(t);
}

void wp_triangulation_free(wp_triangulation *t)
{
    WP_ARRAY_FREE(&t->fixed_points);
    WP_ARRAY_FREE(&t->unchecked);
    WP_ARRAY_FREE(&t->crossing);
    wp_free(t->edges);
    wp_free(t->is_fixed);
    wp_free(t->leaving);
    *t = (wp_triangulation){0};
}
