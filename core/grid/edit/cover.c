/* A polygon is swept a row at a time. Each edge that crosses the row changes its ring's winding
 * number for the cells to its right, and marks the centres that it passes through.
 *
 * The centres of hexes lie on two square lattices, the shifted and the unshifted. A shape is laid
 * over each in turn, and the two results are woven together. */
#include "grid/edit/cover.h"

#include "base/containers/sort.h"

/* A centre this near to an edge is on it, so that decimal fractions mean what they say. */
#define SLACK 1e-9

/* Measured from a point further out than this, rounding would move an edge by more than SLACK. */
#define FAR 1e6

/* Prices, in the units of wp_spend. */
enum {
    SPAN_PRICE = 4,
    EDGE_PRICE = 4,
    CROSSING_PRICE = 32
};

/* A lattice of evenly spaced centres. In its coordinates, the centres are at whole numbers. */
typedef struct lattice {
    wp_point zero;
    wp_point spacing;
    double slack;
    bool is_in_cells;
} lattice;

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

/* The sweep's state for one ring. Both members are 0 again at the end of each row. */
typedef struct ring_state {
    int32_t winding;
    int32_t edges_here;
} ring_state;

typedef struct sweep {
    const lattice *centres;
    wp_window window;
    WP_ARRAY(edge) edges;
    wp_keyed_list waiting; /* edges, by their first rows */
    wp_indices active;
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

/* A row or a column may be negative. */
static uint64_t key_of(int32_t line)
{
    return (uint64_t)((int64_t)line - INT32_MIN);
}

static int32_t line_of(uint64_t key)
{
    return (int32_t)((int64_t)key + INT32_MIN);
}

static double magnitude(wp_point point)
{
    return wp_max(fabs(point.x), fabs(point.y));
}

/* Numbers near a distant origin have fewer digits left for the place in a cell. */
double wp_cover_slack(const wp_frame *frame)
{
    double cells = magnitude(frame->origin) / wp_min(frame->cell_size.x, frame->cell_size.y);
    return wp_clamp(0x1p-50 * cells, SLACK, 1e-6);
}

static bool has_two_lattices(const wp_frame *frame)
{
    return frame->topology != WP_SQUARES && !frame->is_in_cells;
}

/* The lattice of the cells in the even (0) or the odd (1) rows; or columns, if the hexes are in
 * columns. */
static lattice lattice_of(const wp_frame *frame, int32_t parity)
{
    wp_point size = frame->cell_size;
    wp_point centre = wp_cell_centre(frame, (wp_cell){parity, parity});
    return (lattice){.zero = {centre.x - parity * size.x, centre.y - parity * size.y},
                     .spacing = size,
                     .slack = wp_cover_slack(frame),
                     .is_in_cells = frame->is_in_cells};
}

/* A corner that only rounding keeps from a row is put on it. */
static wp_point measure(const lattice *centres, wp_point point)
{
    if (centres->is_in_cells) {
        return point;
    }
    double y = (point.y - centres->zero.y) / centres->spacing.y;
    return (wp_point){(point.x - centres->zero.x) / centres->spacing.x,
                      fabs(y - round(y)) <= centres->slack ? round(y) : y};
}

static double first_centre(const lattice *centres, double low)
{
    return ceil(low - centres->slack);
}

static double end_of_centres(const lattice *centres, double high)
{
    return floor(high + centres->slack) + 1;
}

wp_box wp_window_box(wp_window window)
{
    return wp_window_is_empty(window)
               ? WP_EMPTY_BOX
               : (wp_box){{window.first.x, window.first.y}, {window.end.x, window.end.y}};
}

wp_window wp_window_within(wp_window window, wp_box box)
{
    return (wp_window){{column_in(window, box.low.x), row_in(window, box.low.y)},
                       {column_in(window, box.high.x), row_in(window, box.high.y)}};
}

static wp_box centres_around(const wp_shape *shape, const lattice *centres)
{
    const double *n = shape->numbers;
    bool is_rect = shape->kind == WP_SHAPE_RECT;
    wp_box box;
    if (is_rect) {
        box = (wp_box){{n[0], n[1]}, {n[0] + n[2], n[1] + n[3]}};
    } else if (shape->kind == WP_SHAPE_CIRCLE) {
        box = (wp_box){{n[0] - n[2], n[1] - n[2]}, {n[0] + n[2], n[1] + n[2]}};
    } else {
        box = wp_shape_box(shape);
    }
    wp_point low = measure(centres, box.low);
    wp_point high = measure(centres, box.high);
    return (wp_box){
        {first_centre(centres, low.x), first_centre(centres, low.y)},
        is_rect ? (wp_point){first_centre(centres, high.x), first_centre(centres, high.y)}
                : (wp_point){end_of_centres(centres, high.x), end_of_centres(centres, high.y)}};
}

/* Whether the shape covers the cells within some number of steps of one cell. For a point, that
 * number is 0. */
static bool goes_by_steps(const wp_shape *shape, const wp_frame *frame)
{
    return shape->kind == WP_SHAPE_POINT ||
           (shape->kind == WP_SHAPE_CIRCLE && frame->topology != WP_SQUARES);
}

static double steps_of(const wp_shape *shape, const wp_frame *frame)
{
    return shape->kind == WP_SHAPE_POINT
               ? 0
               : floor(shape->numbers[2] / wp_hex_step_length(frame) + SLACK);
}

static wp_cell middle_of(const wp_shape *shape, const wp_frame *frame)
{
    return wp_frame_cell(frame, wp_shape_anchor(shape));
}

wp_window wp_cover_window(const wp_shape *shape, const wp_frame *frame, wp_window window)
{
    if (goes_by_steps(shape, frame)) {
        wp_cell at = middle_of(shape, frame);
        double steps = steps_of(shape, frame);
        return wp_window_within(
            window, (wp_box){{at.x - steps, at.y - steps}, {at.x + steps + 1, at.y + steps + 1}});
    }
    wp_box box = WP_EMPTY_BOX;
    for (int32_t parity = 0; parity <= has_two_lattices(frame); parity++) {
        lattice centres = lattice_of(frame, parity);
        box = wp_box_union(box, centres_around(shape, &centres));
    }
    return wp_window_within(window, box);
}

wp_status wp_spans_add(wp_spans *spans, wp_span span)
{
    if (spans->count > 0 && WP_LAST(spans).y == span.y && WP_LAST(spans).end == span.first) {
        WP_LAST(spans).end = span.end;
    } else if (span.first < span.end) {
        WP_TRY_ALLOC(WP_PUSH(spans, span));
    }
    return WP_OK;
}

static wp_status cover_convex(wp_spans *spans, const wp_shape *shape, const lattice *centres,
                              wp_window window)
{
    wp_point middle = measure(centres, wp_shape_anchor(shape));
    double radius = shape->numbers[2];
    for (int32_t y = window.first.y; y < window.end.y; y++) {
        wp_span span = {y, window.first.x, window.end.x};
        if (shape->kind == WP_SHAPE_CIRCLE) {
            double away = fabs(y - middle.y) * centres->spacing.y;
            double half = sqrt(wp_max(0, (radius - away) * (radius + away))) / centres->spacing.x;
            span.first = column_in(window, first_centre(centres, middle.x - half));
            span.end = column_in(window, end_of_centres(centres, middle.x + half));
        }
        WP_TRY(wp_spans_add(spans, span));
    }
    return WP_OK;
}

/* For how many columns to one `side`, which is 1 or -1, a row stays within `steps` of `middle`.
 * The row's cell in the middle's column must be within them. A step goes one column along or,
 * between rows of hexes, half a column. */
static double reach_in_row(wp_topology topology, wp_cell middle, double steps, int32_t y,
                           int32_t side)
{
    double rows = fabs((double)y - middle.y);
    if (!wp_has_hex_columns(topology)) {
        double shift = wp_is_shifted(topology, y) - wp_is_shifted(topology, middle.y);
        return steps - (rows + side * shift) / 2;
    }
    bool slopes_away = (y > middle.y) != wp_is_shifted(topology, middle.x);
    return wp_min(steps, 2 * (steps - rows) + !slopes_away);
}

/* Adds those cells of a span that lie on the lattice of that parity. */
static wp_status add_strand(wp_spans *spans, wp_span span, wp_topology topology, int32_t parity,
                            size_t *budget)
{
    if (!wp_has_hex_columns(topology)) {
        return (span.y & 1) == parity ? wp_spans_add(spans, span) : WP_OK;
    }
    WP_TRY(wp_spend(budget, (size_t)(span.end - span.first) * SPAN_PRICE));
    for (int32_t x = span.first + ((span.first & 1) != parity); x < span.end; x += 2) {
        WP_TRY(wp_spans_add(spans, (wp_span){span.y, x, x + 1}));
    }
    return WP_OK;
}

/* The diamonds within some steps of one diamond fill a rectangle. If the diamonds are in
 * columns, the first and last rows may have only every other column. */
static wp_status cover_diamonds(wp_spans *spans, wp_cell middle, double steps, wp_topology topology,
                                wp_window window, size_t *budget)
{
    for (int32_t y = window.first.y; y < window.end.y; y++) {
        wp_span span = {y, window.first.x, window.end.x};
        bool is_within[2] = {true, true};
        if (wp_has_hex_columns(topology)) {
            for (int32_t parity = 0; parity < 2; parity++) {
                int shift = wp_is_shifted(topology, parity) - wp_is_shifted(topology, middle.x);
                is_within[parity] = fabs(2 * ((double)y - middle.y) + shift) <= steps;
            }
        } else {
            int shift = wp_is_shifted(topology, y) - wp_is_shifted(topology, middle.y);
            span.first = column_in(window, middle.x - floor((steps + shift) / 2));
            span.end = column_in(window, middle.x + floor((steps - shift) / 2) + 1);
        }
        if (is_within[0] || is_within[1]) {
            WP_TRY(is_within[0] == is_within[1]
                       ? wp_spans_add(spans, span)
                       : add_strand(spans, span, topology, is_within[1], budget));
        }
    }
    return WP_OK;
}

static wp_status cover_steps(wp_spans *spans, const wp_shape *shape, const wp_frame *frame,
                             wp_window window)
{
    wp_cell middle = middle_of(shape, frame);
    double steps = steps_of(shape, frame);
    for (int32_t y = window.first.y; y < window.end.y; y++) {
        double first = middle.x - reach_in_row(frame->topology, middle, steps, y, -1);
        double last = middle.x + reach_in_row(frame->topology, middle, steps, y, 1);
        WP_TRY(wp_spans_add(spans,
                            (wp_span){y, column_in(window, first), column_in(window, last + 1)}));
    }
    return WP_OK;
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
            wp_point from = measure(work->centres, points[i]);
            wp_point to = measure(work->centres, points[i + 1 < count ? i + 1 : 0]);
            int32_t first = row_in(work->window, ceil(wp_min(from.y, to.y)));
            int32_t end = row_in(work->window, floor(wp_max(from.y, to.y)) + 1);
            if (first < end) {
                WP_TRY(wp_spend(budget, (size_t)(end - first) * CROSSING_PRICE));
                WP_TRY_ALLOC(WP_PUSH(&work->waiting,
                                     (wp_keyed){key_of(first), (uint32_t)work->edges.count}));
                WP_TRY_ALLOC(WP_PUSH(&work->edges, (edge){from, to, ring, end}));
            }
        }
    }
    wp_sort_keyed(work->waiting.items, work->waiting.count);
    return WP_OK;
}

static void add_event(sweep *work, int32_t column, uint32_t ring, event_kind kind)
{
    work->events.items[work->events.count++] =
        (wp_keyed){key_of(column), ring * EVENT_KINDS + kind};
}

static wp_status add_events(sweep *work, const edge *side, int32_t y)
{
    WP_TRY_ALLOC(WP_RESERVE(&work->events, 3));
    bool is_level = side->from.y == side->to.y;
    double left = is_level ? wp_min(side->from.x, side->to.x) : crossing(side, y);
    double right = is_level ? wp_max(side->from.x, side->to.x) : left;
    int32_t first = column_in(work->window, first_centre(work->centres, left));
    int32_t end = column_in(work->window, end_of_centres(work->centres, right));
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
            WP_TRY(wp_spans_add(spans,
                                (wp_span){y, line_of(events[i - 1].key), line_of(events[i].key)}));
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
        for (; next < work->waiting.count && work->waiting.items[next].key == key_of(y); next++) {
            WP_TRY_ALLOC(WP_PUSH(&work->active, work->waiting.items[next].item));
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

static wp_status cover_polygon(wp_spans *spans, const wp_shape *shape, const lattice *centres,
                               wp_window window, size_t *budget)
{
    sweep work = {.centres = centres,
                  .window = window,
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

static wp_status cover_lattice(wp_spans *spans, const wp_shape *shape, lattice centres,
                               wp_window window, size_t *budget)
{
    window = wp_window_within(window, centres_around(shape, &centres));
    if (wp_window_is_empty(window)) {
        return WP_OK;
    }
    WP_TRY(wp_spend(budget, (size_t)(window.end.y - window.first.y) * SPAN_PRICE));
    return shape->kind == WP_SHAPE_POLYGON ? cover_polygon(spans, shape, &centres, window, budget)
                                           : cover_convex(spans, shape, &centres, window);
}

/* Merges the spans of the two lattices. It consumes the strands from their fronts. */
static wp_status weave(wp_spans *spans, wp_spans strands[2], wp_topology topology, size_t *budget)
{
    wp_span none = {INT32_MAX, 0, 0};
    for (size_t next[2] = {0, 0}; next[0] < strands[0].count || next[1] < strands[1].count;) {
        wp_span *heads[2];
        for (size_t i = 0; i < 2; i++) {
            heads[i] = next[i] < strands[i].count ? &strands[i].items[next[i]] : &none;
        }
        int32_t leader = heads[1]->y != heads[0]->y ? heads[1]->y < heads[0]->y
                                                    : heads[1]->first < heads[0]->first;
        wp_span part = *heads[leader];
        const wp_span *other = heads[!leader];
        bool is_on_both = other->y == part.y && other->first == part.first;
        if (other->y == part.y) {
            part.end = (int32_t)wp_min(part.end, is_on_both ? other->end : other->first);
        }
        WP_TRY(is_on_both ? wp_spans_add(spans, part)
                          : add_strand(spans, part, topology, leader, budget));
        for (int32_t i = 0; i < 2; i++) {
            if (is_on_both || i == leader) {
                heads[i]->first = part.end;
                next[i] += part.end == heads[i]->end;
            }
        }
    }
    return WP_OK;
}

static wp_status cover_hexes(wp_spans *spans, const wp_shape *shape, const wp_frame *frame,
                             wp_window window, size_t *budget)
{
    wp_spans strands[2] = {{0}};
    wp_status status = WP_OK;
    for (int32_t parity = 0; status == WP_OK && parity < 2; parity++) {
        status = cover_lattice(&strands[parity], shape, lattice_of(frame, parity), window, budget);
    }
    if (status == WP_OK) {
        status = weave(spans, strands, frame->topology, budget);
    }
    WP_ARRAY_FREE(&strands[0]);
    WP_ARRAY_FREE(&strands[1]);
    return status;
}

wp_status wp_cover(wp_spans *spans, const wp_shape *shape, const wp_frame *frame, wp_window window,
                   size_t *budget)
{
    bool is_polygon = shape->kind == WP_SHAPE_POLYGON;
    spans->count = 0;
    WP_TRY(wp_spend(budget, EDGE_PRICE * (is_polygon ? wp_shape_vertex_count(shape) : 1)));
    if (!goes_by_steps(shape, frame)) {
        return has_two_lattices(frame)
                   ? cover_hexes(spans, shape, frame, window, budget)
                   : cover_lattice(spans, shape, lattice_of(frame, 0), window, budget);
    }
    window = wp_cover_window(shape, frame, window);
    if (wp_window_is_empty(window)) {
        return WP_OK;
    }
    WP_TRY(wp_spend(budget, (size_t)(window.end.y - window.first.y) * SPAN_PRICE));
    return wp_has_diamonds(frame->topology)
               ? cover_diamonds(spans, middle_of(shape, frame), steps_of(shape, frame),
                                frame->topology, window, budget)
               : cover_steps(spans, shape, frame, window);
}

size_t wp_spans_first_reaching(const wp_spans *spans, wp_cell cell)
{
    const wp_span *items = spans->items;
    size_t place = 0;
    WP_LOWER_BOUND(place, spans->count,
                   items[place].y < cell.y ||
                       (items[place].y == cell.y && items[place].end <= cell.x));
    return place;
}

size_t wp_spans_cell_count(const wp_spans *spans)
{
    size_t count = 0;
    for (size_t i = 0; i < spans->count; i++) {
        count += (size_t)(spans->items[i].end - spans->items[i].first);
    }
    return count;
}
