#include "level/straighten.h"

#include "base/assert.h"

enum {
    TESTS_PER_WORK_UNIT = 256,
    MOST_PINHOLE_HALF_EDGES = 8,
};

/* A half-edge that has been taken out has no `next`. */
typedef struct straightening {
    wp_sheets *sheets;
    wp_bake_plan *plan;
    double tolerance;  /* in steps */
    double *errors;    /* by half-edge: how far it may be from the half-edges that it stands for */
    uint32_t *numbers; /* by half-edge: its new number */
} straightening;

/* Orders the remaining half-edges by sheet, and by ring within each sheet. */
static wp_status regroup(straightening *s)
{
    wp_sheets *sheets = s->sheets;
    const wp_half_edge *old = sheets->half_edges.items;
    wp_polygon *items = sheets->items.items;
    for (size_t i = 0; i < sheets->items.count; i++) {
        items[i].half_edge_count = 0;
    }
    for (size_t i = 0; i < sheets->half_edges.count; i++) {
        items[old[i].polygon].half_edge_count += old[i].next != WP_NONE;
        s->numbers[i] = WP_NONE;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < sheets->items.count; i++) {
        items[i].first_half_edge = count;
        count += items[i].half_edge_count;
        items[i].half_edge_count = 0;
    }
    for (uint32_t first = 0; first < sheets->half_edges.count; first++) {
        wp_polygon *sheet = &items[old[first].polygon];
        for (uint32_t i = first; old[i].next != WP_NONE && s->numbers[i] == WP_NONE;
             i = old[i].next) {
            s->numbers[i] = sheet->first_half_edge + sheet->half_edge_count++;
        }
    }
    wp_half_edge *half_edges = wp_allocate(count, sizeof *half_edges);
    WP_TRY_ALLOC(half_edges);
    for (size_t i = 0; i < sheets->half_edges.count; i++) {
        if (s->numbers[i] != WP_NONE) {
            wp_half_edge *half_edge = &half_edges[s->numbers[i]];
            *half_edge = old[i];
            WP_ASSERT(old[old[i].next].previous == i && old[old[i].next].polygon == old[i].polygon);
            WP_ASSERT(old[i].twin == WP_NONE || old[old[i].twin].twin == i);
            half_edge->next = s->numbers[half_edge->next];
            half_edge->previous = s->numbers[half_edge->previous];
            half_edge->twin = half_edge->twin == WP_NONE ? WP_NONE : s->numbers[half_edge->twin];
        }
    }
    wp_free(sheets->half_edges.items);
    sheets->half_edges.items = half_edges;
    sheets->half_edges.count = sheets->half_edges.capacity = count;
    return WP_OK;
}

/* Whether the triangle of `a`, `b` and the start of `apex` holds another vertex of its sheet. */
static bool has_vertex_within(const wp_sheets *sheets, uint32_t apex, wp_fixed_point a,
                              wp_fixed_point b)
{
    const wp_half_edge *half_edges = sheets->half_edges.items;
    const wp_polygon *sheet = &sheets->items.items[half_edges[apex].polygon];
    wp_fixed_point c = half_edges[apex].at;
    int orientation = wp_orient(a, b, c);
    const wp_point corners[] = {wp_fixed_to_point(a), wp_fixed_to_point(b), wp_fixed_to_point(c)};
    wp_box box = wp_box_of(corners, 3);
    for (uint32_t i = sheet->first_half_edge; i < sheet->first_half_edge + sheet->half_edge_count;
         i++) {
        wp_fixed_point point = half_edges[i].at;
        if (half_edges[i].next != WP_NONE && i != apex &&
            wp_box_distance_squared(&box, wp_fixed_to_point(point)) == 0 &&
            !wp_fixed_equal(point, a) && !wp_fixed_equal(point, b) &&
            wp_orient(a, b, point) != -orientation && wp_orient(b, c, point) != -orientation &&
            wp_orient(c, a, point) != -orientation) {
            return true;
        }
    }
    return false;
}

static bool is_triangle(const wp_half_edge *half_edges, uint32_t half_edge)
{
    return half_edges[half_edges[half_edges[half_edge].next].next].next == half_edge;
}

/* Removes a half-edge, and extends the previous one to its end. */
static void remove_half_edge(straightening *s, uint32_t half_edge, double error)
{
    wp_half_edge *half_edges = s->sheets->half_edges.items;
    half_edges[half_edges[half_edge].previous].next = half_edges[half_edge].next;
    half_edges[half_edges[half_edge].next].previous = half_edges[half_edge].previous;
    s->errors[half_edges[half_edge].previous] = error;
    half_edges[half_edge].next = WP_NONE;
}

/* Takes out the vertex where a half-edge starts, if it can go. Returns how many half-edges it
 * tested. */
static size_t try_removing_vertex(straightening *s, uint32_t half_edge)
{
    wp_half_edge *half_edges = s->sheets->half_edges.items;
    uint32_t before = half_edges[half_edge].previous;
    /* In the neighbour, this half-edge starts at the same vertex. */
    uint32_t across = half_edges[before].twin;
    uint32_t across_before = across == WP_NONE ? WP_NONE : half_edges[across].previous;
    wp_fixed_point from = half_edges[before].at;
    wp_fixed_point to = half_edges[half_edges[half_edge].next].at;
    if (half_edges[half_edge].twin != across_before || wp_fixed_equal(from, to) ||
        is_triangle(half_edges, half_edge) ||
        (across != WP_NONE && is_triangle(half_edges, across))) {
        return 0;
    }
    double error = wp_max(s->errors[before], s->errors[half_edge]);
    size_t test_count = 0;
    if (!wp_goes_straight(from, half_edges[half_edge].at, to)) {
        error += wp_segment_distance(wp_fixed_to_point(from), wp_fixed_to_point(to),
                                     wp_fixed_to_point(half_edges[half_edge].at));
        if (error > s->tolerance) {
            return 0;
        }
        test_count = s->sheets->items.items[half_edges[half_edge].polygon].half_edge_count;
        if (has_vertex_within(s->sheets, half_edge, from, to) ||
            (across != WP_NONE && has_vertex_within(s->sheets, across, from, to))) {
            return test_count;
        }
    }
    remove_half_edge(s, half_edge, error);
    if (across != WP_NONE) {
        remove_half_edge(s, across, error);
        half_edges[before].twin = across_before;
        half_edges[across_before].twin = before;
    }
    return test_count;
}

/* A ring of walls that is shorter than the skin goes around no face. Rounding has left it. */
static void remove_if_pinhole(straightening *s, uint32_t first)
{
    wp_half_edge *half_edges = s->sheets->half_edges.items;
    uint32_t ring[MOST_PINHOLE_HALF_EDGES];
    size_t count = 0;
    double length = 0;
    for (uint32_t half_edge = first; count == 0 || half_edge != first;
         half_edge = half_edges[half_edge].next) {
        length += wp_vector_length(
            wp_vector(half_edges[half_edge].at, half_edges[half_edges[half_edge].next].at));
        if (count == MOST_PINHOLE_HALF_EDGES || half_edges[half_edge].twin != WP_NONE ||
            length > 8 * s->tolerance) {
            return;
        }
        ring[count++] = half_edge;
    }
    for (size_t i = 0; i < count; i++) {
        half_edges[ring[i]].next = WP_NONE;
    }
}

static wp_status straighten(straightening *s)
{
    wp_sheets *sheets = s->sheets;
    WP_TRY_ALLOC(s->errors && s->numbers);
    WP_TRY(regroup(s));
    /* A vertex that was blocked by another can often go in the second pass. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t half_edge = 0; half_edge < sheets->half_edges.count; half_edge++) {
            if (sheets->half_edges.items[half_edge].next == WP_NONE) {
                continue;
            }
            size_t work = try_removing_vertex(s, half_edge) / TESTS_PER_WORK_UNIT;
            if (work > 0) {
                WP_TRY(wp_bake_spend(s->plan, work));
            }
        }
    }
    for (uint32_t half_edge = 0; half_edge < sheets->half_edges.count; half_edge++) {
        if (sheets->half_edges.items[half_edge].next != WP_NONE) {
            remove_if_pinhole(s, half_edge);
        }
    }
    return regroup(s);
}

wp_status wp_sheets_straighten(wp_sheets *sheets, wp_bake_plan *plan)
{
    straightening s = {sheets, plan, plan->skin / 8 / plan->lattice.step,
                       wp_allocate_zeroed(sheets->half_edges.count, sizeof(double)),
                       wp_allocate(sheets->half_edges.count, sizeof(uint32_t))};
    wp_status status = straighten(&s);
    wp_free(s.errors);
    wp_free(s.numbers);
    return status;
}
