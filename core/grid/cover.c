/* A polygon is swept a row at a time. Each edge that crosses the row changes its ring's winding
 * number for the cells to its right, and marks the centres that it passes through. */
#include "grid/cover.h"

#include "base/sort.h"

/* A centre this near to an edge is on it, so that decimal fractions mean what they say. */
#define SLACK 1e-9

/* From a point further out than this, rounding would move an edge by more than that. */
#define FAR 1e6

/* In cells. */
enum {
    SPAN_PRICE = 4,
    EDGE_PRICE = 4,
    CROSSING_PRICE = 32
};

typedef struct edge {
    wp_point from;
    wp_point to;
    uint32_t ring;
    int32_t end_row;
} edge;

typedef enum event_kind {
    WINDS_UP,
    WINDS_DOWN,
    EDGE_BEGINS,
    EDGE_ENDS,
    EVENT_KINDS
} event_kind;

/* Where the sweep is, as to one ring. Both are 0 again at the end of each row. */
typedef struct ring_state {
    int32_t winding;
    int32_t edges_here;
} ring_state;

typedef struct sweep {
    wp_window window;
    WP_ARRAY(edge) edges;
    wp_keyed_list waiting; /* edges, by their first rows */
    WP_ARRAY(uint32_t) active;
    wp_keyed_list events; /* of one row, by column; an item is a ring and an event_kind */
    ring_state *rings;
} sweep;

static int32_t column_in(wp_window window, double x)
{
    return (int32_t)wp_clamp(x, window.first.x, window.end.x);
}

static int32_t row_in(wp_window window, double y)
{
    return (int32_t)wp_clamp(y, window.first.y, window.end.y);
}

static double first_centre(double low)
{
    return ceil(low - SLACK);
}

static double end_of_centres(double high)
{
    return floor(high + SLACK) + 1;
}

static bool is_empty(wp_window window)
{
    return window.first.x >= window.end.x || window.first.y >= window.end.y;
}

wp_box wp_window_box(wp_window window)
{
    return is_empty(window)
               ? WP_EMPTY_BOX
               : (wp_box){{window.first.x, window.first.y}, {window.end.x, window.end.y}};
}

static wp_box centres_around(const wp_shape *shape)
{
    const double *n = shape->numbers;
    if (shape->kind == WP_SHAPE_POINT) {
        wp_point cell = {floor(n[0] + 0.5), floor(n[1] + 0.5)};
        return (wp_box){cell, {cell.x + 1, cell.y + 1}};
    }
    if (shape->kind == WP_SHAPE_RECT) {
        return (wp_box){{first_centre(n[0]), first_centre(n[1])},
                        {first_centre(n[0] + n[2]), first_centre(n[1] + n[3])}};
    }
    wp_box box = shape->kind == WP_SHAPE_CIRCLE
                     ? (wp_box){{n[0] - n[2], n[1] - n[2]}, {n[0] + n[2], n[1] + n[2]}}
                     : wp_shape_box(shape);
    return (wp_box){{first_centre(box.low.x), first_centre(box.low.y)},
                    {end_of_centres(box.high.x), end_of_centres(box.high.y)}};
}

wp_window wp_cover_window(const wp_shape *shape, wp_window window)
{
    wp_box box = centres_around(shape);
    return (wp_window){{column_in(window, box.low.x), row_in(window, box.low.y)},
                       {column_in(window, box.high.x), row_in(window, box.high.y)}};
}

static wp_status add_span(wp_spans *spans, wp_span span)
{
    if (spans->count > 0 && WP_LAST(spans).y == span.y && WP_LAST(spans).end == span.first) {
        WP_LAST(spans).end = span.end;
    } else if (span.first < span.end) {
        WP_NEED(WP_PUSH(spans, span));
    }
    return WP_OK;
}

static wp_status cover_convex(wp_spans *spans, const wp_shape *shape, wp_window window)
{
    const double *n = shape->numbers;
    for (int32_t y = window.first.y; y < window.end.y; y++) {
        wp_span span = {y, window.first.x, window.end.x};
        if (shape->kind == WP_SHAPE_CIRCLE) {
            double away = fabs(y - n[1]);
            double half = sqrt(wp_max(0, (n[2] - away) * (n[2] + away)));
            span.first = column_in(window, first_centre(n[0] - half));
            span.end = column_in(window, end_of_centres(n[0] + half));
        }
        WP_TRY(add_span(spans, span));
    }
    return WP_OK;
}

static double magnitude(wp_point point)
{
    return wp_max(fabs(point.x), fabs(point.y));
}

/* Where an edge that is not level meets a row. */
static double crossing(const edge *side, double y)
{
    bool is_from_nearer = magnitude(side->from) < magnitude(side->to);
    wp_point a = is_from_nearer ? side->from : side->to;
    wp_point b = is_from_nearer ? side->to : side->from;
    double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
    if (magnitude(a) > FAR) {
        /* The two products nearly cancel, so the rounding of one is put back. (Kahan.) */
        double product = b.x * a.y;
        double cross = fma(a.x, b.y, -product) + fma(-b.x, a.y, product);
        x = (cross + y * (b.x - a.x)) / (b.y - a.y);
    }
    return wp_clamp(x, wp_min(a.x, b.x), wp_max(a.x, b.x));
}

static wp_status list_edges(sweep *work, const wp_shape *shape, size_t *budget)
{
    for (uint32_t ring = 0; ring < shape->ring_count; ring++) {
        const wp_point *points = shape->rings[ring].points;
        size_t count = shape->rings[ring].count;
        for (size_t i = 0; i < count; i++) {
            wp_point from = points[i];
            wp_point to = points[i + 1 < count ? i + 1 : 0];
            int32_t first = row_in(work->window, ceil(wp_min(from.y, to.y)));
            int32_t end = row_in(work->window, floor(wp_max(from.y, to.y)) + 1);
            if (first < end) {
                WP_TRY(wp_spend(budget, (size_t)(end - first) * CROSSING_PRICE));
                WP_NEED(WP_PUSH(&work->waiting,
                                (wp_keyed){(uint64_t)first, (uint32_t)work->edges.count}));
                WP_NEED(WP_PUSH(&work->edges, (edge){from, to, ring, end}));
            }
        }
    }
    wp_sort_keyed(work->waiting.items, work->waiting.count);
    return WP_OK;
}

static void add_event(sweep *work, int32_t column, uint32_t ring, event_kind kind)
{
    work->events.items[work->events.count++] =
        (wp_keyed){(uint64_t)column, ring * EVENT_KINDS + kind};
}

static wp_status add_events(sweep *work, const edge *side, int32_t y)
{
    WP_NEED(WP_RESERVE(&work->events, 3));
    bool is_level = side->from.y == side->to.y;
    double left = is_level ? wp_min(side->from.x, side->to.x) : crossing(side, y);
    double right = is_level ? wp_max(side->from.x, side->to.x) : left;
    int32_t first = column_in(work->window, first_centre(left));
    int32_t end = column_in(work->window, end_of_centres(right));
    if (first < end) {
        add_event(work, first, side->ring, EDGE_BEGINS);
        add_event(work, end, side->ring, EDGE_ENDS);
    }
    if ((side->from.y > y) != (side->to.y > y)) {
        add_event(work, end, side->ring, side->to.y > y ? WINDS_UP : WINDS_DOWN);
    }
    return WP_OK;
}

/* Whether a ring leaves the cell uncovered. Its edge belongs to the shape, even a hole's. */
static bool excludes(const sweep *work, uint32_t ring)
{
    ring_state state = work->rings[ring];
    return state.edges_here == 0 && (state.winding == 0) == (ring == 0);
}

static wp_status sweep_row(sweep *work, wp_spans *spans, int32_t y)
{
    const wp_keyed *events = work->events.items;
    wp_sort_keyed(work->events.items, work->events.count);
    int excluding_count = 1;
    for (size_t i = 0; i < work->events.count; i++) {
        if (excluding_count == 0) {
            WP_TRY(
                add_span(spans, (wp_span){y, (int32_t)events[i - 1].key, (int32_t)events[i].key}));
        }
        uint32_t ring = events[i].item / EVENT_KINDS;
        uint32_t kind = events[i].item % EVENT_KINDS;
        excluding_count -= excludes(work, ring);
        work->rings[ring].winding += (kind == WINDS_UP) - (kind == WINDS_DOWN);
        work->rings[ring].edges_here += (kind == EDGE_BEGINS) - (kind == EDGE_ENDS);
        excluding_count += excludes(work, ring);
    }
    return WP_OK;
}

static wp_status sweep_rows(sweep *work, wp_spans *spans)
{
    size_t next = 0;
    for (int32_t y = work->window.first.y; y < work->window.end.y; y++) {
        for (; next < work->waiting.count && work->waiting.items[next].key == (uint64_t)y; next++) {
            WP_NEED(WP_PUSH(&work->active, work->waiting.items[next].item));
        }
        size_t kept = 0;
        work->events.count = 0;
        for (size_t i = 0; i < work->active.count; i++) {
            const edge *side = &work->edges.items[work->active.items[i]];
            WP_TRY(add_events(work, side, y));
            work->active.items[kept] = work->active.items[i];
            kept += side->end_row > y + 1;
        }
        work->active.count = kept;
        WP_TRY(sweep_row(work, spans, y));
    }
    return WP_OK;
}

static wp_status cover_polygon(wp_spans *spans, const wp_shape *shape, wp_window window,
                               size_t *budget)
{
    sweep work = {.window = window,
                  .rings = wp_allocate_zeroed(shape->ring_count, sizeof(ring_state))};
    wp_status status = work.rings ? list_edges(&work, shape, budget) : WP_NO_MEMORY;
    if (status == WP_OK) {
        status = sweep_rows(&work, spans);
    }
    WP_ARRAY_FREE(&work.edges);
    WP_ARRAY_FREE(&work.waiting);
    WP_ARRAY_FREE(&work.active);
    WP_ARRAY_FREE(&work.events);
    wp_free(work.rings);
    return status;
}

wp_status wp_cover(wp_spans *spans, const wp_shape *shape, wp_window window, size_t *budget)
{
    bool is_polygon = shape->kind == WP_SHAPE_POLYGON;
    spans->count = 0;
    WP_TRY(wp_spend(budget, EDGE_PRICE * (is_polygon ? wp_shape_vertex_count(shape) : 1)));
    window = wp_cover_window(shape, window);
    if (is_empty(window)) {
        return WP_OK;
    }
    WP_TRY(wp_spend(budget, (size_t)(window.end.y - window.first.y) * SPAN_PRICE));
    return is_polygon ? cover_polygon(spans, shape, window, budget)
                      : cover_convex(spans, shape, window);
}

size_t wp_spans_cell_count(const wp_spans *spans)
{
    size_t count = 0;
    for (size_t i = 0; i < spans->count; i++) {
        count += (size_t)(spans->items[i].end - spans->items[i].first);
    }
    return count;
}
