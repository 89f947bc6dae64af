/* The shape's edges are walked twice. The first walk finds where they cross steps between uncovered
 * centres, and each pair of crossings on one step is judged to be a corner or a thin part. The
 * second walk takes the cells that the edges run through beside those parts.
 *
 * All is measured in a frame whose cells are regular and 1 wide, so the same code serves squares,
 * hexes and diamonds. */
#include "grid/edit/thin.h"

#include <stdlib.h>

#include "base/containers/sort.h"
#include "grid/moves.h"

/* An edge must be this far inside a cell to run through it, which is more than a float rounds. */
#define HAIR 1e-4

/* The sharpest corner is 29 degrees. These are its cosine, and the longest way round it for a
 * chord of 1. */
#define CORNER_COSINE 0.875
#define CORNER_DETOUR 4

/* Cell x and its onward steps lie between x - REACH_BACK and x + REACH_ON. Likewise in y. */
#define REACH_BACK 0.5
#define REACH_ON 2

enum {
    /* A shape with a longer side than this, in cells, has a centre or a thin part. */
    SMALL_SIDE = 4,
    /* What decides whether a cell is blocked lies within this many cells of it. */
    CONTEXT = SMALL_SIDE + 2,
    CROSSING_PRICE = 8,
    /* The moves that go right or down: one of each step and its reverse. */
    ONWARD_MOVES = 0x740
};

typedef struct edge {
    wp_point from;
    wp_point to;
    size_t ring;
    double start; /* how far round its ring it begins */
} edge;

/* Where an edge crosses the step from `cell` by the move `bit`. */
typedef struct crossing {
    wp_cell cell;
    int bit;
    double share; /* of the step */
    size_t ring;
    double place;    /* how far round the ring */
    wp_point vector; /* from one end of the edge to the other */
} crossing;

typedef struct survey {
    const wp_shape *shape;
    const wp_frame *given;
    wp_frame frame; /* the regular one */
    wp_window window;
    size_t *budget;
    wp_spans covered;
    double *ring_lengths;
    bool is_slender; /* a rectangle with its area and perimeter is less than a cell wide */
    WP_ARRAY(crossing) crossings;
    bool is_all_thin;
    wp_keyed_list beside;  /* the cells around the steps that thin parts cut */
    wp_keyed_list blocked; /* the cells that thin parts run through */
} survey;

static bool has_square_cells(const wp_frame *frame)
{
    return frame->topology == WP_SQUARES || frame->is_in_cells;
}

bool wp_may_be_thin(const wp_shape *shape, const wp_frame *frame)
{
    const double *n = shape->numbers;
    wp_point cell = frame->cell_size;
    switch (shape->kind) {
    case WP_SHAPE_RECT:
        return n[2] > 0 && n[3] > 0 && (n[2] < cell.x || n[3] < cell.y);
    case WP_SHAPE_CIRCLE:
        return frame->topology == WP_SQUARES && n[2] > 0 &&
               2 * n[2] < wp_distance((wp_point){0, 0}, cell);
    default:
        return shape->kind == WP_SHAPE_POLYGON;
    }
}

static wp_box box_in_cells(const wp_shape *shape, const wp_frame *frame)
{
    wp_box box = wp_shape_box(shape);
    return (wp_box){wp_point_in_cells(frame, box.low), wp_point_in_cells(frame, box.high)};
}

wp_window wp_cover_solid_window(const wp_shape *shape, const wp_frame *frame, wp_window window)
{
    if (!wp_may_be_thin(shape, frame)) {
        return wp_cover_window(shape, frame, window);
    }
    /* A hex reaches up to half a cell beyond its square. */
    wp_box box = wp_box_grown(box_in_cells(shape, frame), has_square_cells(frame) ? HAIR : 1);
    return wp_window_within(window, (wp_box){{floor(box.low.x), floor(box.low.y)},
                                             {ceil(box.high.x), ceil(box.high.y)}});
}

static wp_frame regular_frame(const wp_frame *given)
{
    wp_frame frame = {{0, 0}, {1, 1}, given->topology, given->is_in_cells};
    if (!has_square_cells(given)) {
        double *pitch =
            wp_has_hex_columns(frame.topology) ? &frame.cell_size.x : &frame.cell_size.y;
        *pitch = sqrt(wp_pitch_squared(frame.topology));
    }
    return frame;
}

/* A rectangle lacks its far sides, so it is moved back from the centres that lie on those. */
static wp_point measure(const survey *work, wp_point point)
{
    double back = work->shape->kind == WP_SHAPE_RECT ? HAIR / 10 : 0;
    wp_point at = wp_point_in_cells(work->given, point);
    wp_point size = work->frame.cell_size;
    return (wp_point){(at.x - back) * size.x, (at.y - back) * size.y};
}

/* Keys are in the order of rows, and then of columns. */
static uint64_t key_of(wp_cell cell)
{
    return (uint64_t)(cell.y + 2 * CONTEXT) << 32 | (uint64_t)(cell.x + 2 * CONTEXT);
}

static wp_cell cell_of(uint64_t key)
{
    return (wp_cell){(int32_t)(key & UINT32_MAX) - 2 * CONTEXT, (int32_t)(key >> 32) - 2 * CONTEXT};
}

/* A visitor is given each cell that the edge may run through, or whose onward steps it may
 * cross. */
typedef wp_status visitor(survey *work, const edge *side, wp_cell cell);

/* The cells of the window that, with their onward steps, may meet a box that is in cells. */
static wp_window cells_near(wp_window window, wp_box box)
{
    wp_point first = {ceil(box.low.x - REACH_ON), ceil(box.low.y - REACH_ON)};
    wp_point end = {floor(box.high.x + REACH_BACK) + 1, floor(box.high.y + REACH_BACK) + 1};
    return wp_window_within(window, (wp_box){first, end});
}

static wp_status walk_edge(survey *work, const edge *side, visitor *visit)
{
    wp_point a = wp_point_in_cells(&work->frame, side->from);
    wp_point b = wp_point_in_cells(&work->frame, side->to);
    wp_box box = wp_box_with((wp_box){a, a}, b);
    wp_window rows = cells_near(work->window, box);
    for (int32_t y = rows.first.y; y < rows.end.y && !wp_window_is_empty(rows); y++) {
        wp_box part = box;
        if (a.y != b.y) {
            wp_point first = wp_between(a, b, wp_clamp((y - REACH_BACK - a.y) / (b.y - a.y), 0, 1));
            wp_point last = wp_between(a, b, wp_clamp((y + REACH_ON - a.y) / (b.y - a.y), 0, 1));
            part = wp_box_with((wp_box){first, first}, last);
        }
        wp_window run = cells_near((wp_window){{rows.first.x, y}, {rows.end.x, y + 1}}, part);
        WP_TRY(wp_spend(work->budget, wp_window_area(run)));
        for (int32_t x = run.first.x; x < run.end.x; x++) {
            WP_TRY(visit(work, side, (wp_cell){x, y}));
        }
    }
    return WP_OK;
}

static wp_status walk_edges(survey *work, visitor *visit)
{
    wp_point room[WP_CIRCLE_SIDES];
    for (size_t i = 0; i < wp_shape_ring_count(work->shape); i++) {
        wp_ring ring = wp_shape_ring(work->shape, i, true, room);
        edge side = {.ring = i};
        for (size_t j = 0; j < ring.count; j++) {
            side.from = measure(work, ring.points[j]);
            side.to = measure(work, ring.points[(j + 1) % ring.count]);
            WP_TRY(walk_edge(work, &side, visit));
            side.start += wp_distance(side.from, side.to);
        }
    }
    return WP_OK;
}

static void measure_rings(survey *work)
{
    wp_point room[WP_CIRCLE_SIDES];
    double area = 0;
    double perimeter = 0;
    for (size_t i = 0; i < wp_shape_ring_count(work->shape); i++) {
        wp_ring ring = wp_shape_ring(work->shape, i, true, room);
        double twice_area = 0;
        work->ring_lengths[i] = 0;
        for (size_t j = 0; j < ring.count; j++) {
            wp_point from = measure(work, ring.points[j]);
            wp_point to = measure(work, ring.points[(j + 1) % ring.count]);
            twice_area += wp_twice_area(measure(work, ring.points[0]), from, to);
            work->ring_lengths[i] += wp_distance(from, to);
        }
        area += fabs(twice_area) / (i == 0 ? 2 : -2);
        perimeter += work->ring_lengths[i];
    }
    work->is_slender = area + 1 + HAIR < perimeter / 2;
}

static bool is_uncovered(const survey *work, wp_cell cell)
{
    size_t index = wp_spans_first_reaching(&work->covered, cell);
    const wp_span *spans = work->covered.items;
    bool is_covered =
        index < work->covered.count && spans[index].y == cell.y && spans[index].first <= cell.x;
    return !is_covered && wp_window_holds(work->window, cell);
}

static wp_status note_crossings(survey *work, const edge *side, wp_cell cell)
{
    wp_point centre = wp_cell_centre(&work->frame, cell);
    wp_moves moves = wp_joining_moves(work->frame.topology, true, cell) & ONWARD_MOVES;
    for (; moves != 0; moves &= moves - 1) {
        int bit = __builtin_ctz(moves);
        wp_point next = wp_cell_centre(&work->frame, wp_cell_after(cell, bit));
        double from_left = wp_twice_area(centre, next, side->from);
        double to_left = wp_twice_area(centre, next, side->to);
        if ((from_left > 0) == (to_left > 0)) {
            continue;
        }
        double along = from_left / (from_left - to_left);
        double share = wp_nearest_share(centre, next, wp_between(side->from, side->to, along));
        if (share > 0 && share < 1 && is_uncovered(work, cell) &&
            is_uncovered(work, wp_cell_after(cell, bit))) {
            double place = side->start + along * wp_distance(side->from, side->to);
            wp_point vector = {side->to.x - side->from.x, side->to.y - side->from.y};
            WP_TRY(wp_spend(work->budget, CROSSING_PRICE));
            WP_TRY_ALLOC(
                WP_PUSH(&work->crossings, (crossing){cell, bit, share, side->ring, place, vector}));
        }
    }
    return WP_OK;
}

static uint64_t step_key(const crossing *met)
{
    return key_of(met->cell) * WP_MOVE_BITS + (uint64_t)met->bit;
}

/* Orders crossings by their steps, and then along each step. */
static int compare_crossings(const void *first, const void *second)
{
    const crossing *a = first;
    const crossing *b = second;
    if (step_key(a) != step_key(b)) {
        return step_key(a) < step_key(b) ? -1 : 1;
    }
    if (a->share != b->share) {
        return a->share < b->share ? -1 : 1;
    }
    return (a->place > b->place) - (a->place < b->place);
}

/* The length of a step that lies between two of its crossings. */
static double chord_between(const survey *work, const crossing *in, const crossing *out)
{
    wp_point from = wp_cell_centre(&work->frame, in->cell);
    wp_point to = wp_cell_centre(&work->frame, wp_cell_after(in->cell, in->bit));
    return (out->share - in->share) * wp_distance(from, to);
}

/* Whether the part of a step between two crossings goes through a thin part, and not just
 * through a corner. */
static bool is_thin(const survey *work, const crossing *in, const crossing *out)
{
    double chord = chord_between(work, in, out);
    double apart = fabs(out->place - in->place);
    double way_round = wp_min(apart, work->ring_lengths[in->ring] - apart);
    const wp_point zero = {0, 0};
    double lengths[] = {wp_distance(zero, in->vector), wp_distance(zero, out->vector)};
    double cosine =
        -(in->vector.x * out->vector.x + in->vector.y * out->vector.y) / (lengths[0] * lengths[1]);
    bool is_corner = in->ring == out->ring && way_round <= CORNER_DETOUR * chord + HAIR &&
                     cosine <= CORNER_COSINE;
    /* Where two thin walls meet end to end, a step could pass through a corner of each. That
     * cannot happen along a row or a column of squares. */
    bool is_in_line =
        work->frame.topology == WP_SQUARES && wp_min(fabs(in->vector.x), fabs(in->vector.y)) < HAIR;
    bool is_wall_end = !is_in_line && work->is_slender && wp_min(lengths[0], lengths[1]) < 1;
    return !is_corner || is_wall_end;
}

/* A diamond's tips touch cells that are two lines away. */
static wp_window cells_touching(wp_topology topology, wp_cell cell)
{
    int32_t lines = wp_has_diamonds(topology) ? 2 : 1;
    wp_cell reach = wp_has_hex_columns(topology) ? (wp_cell){lines, 1} : (wp_cell){1, lines};
    return (wp_window){{cell.x - reach.x, cell.y - reach.y},
                       {cell.x + reach.x + 1, cell.y + reach.y + 1}};
}

/* The step's nearer end is blocked even if the part lies on the border of its two cells. */
static wp_status note_thin_part(survey *work, const crossing *in, const crossing *out)
{
    wp_cell next = wp_cell_after(in->cell, in->bit);
    WP_TRY_ALLOC(
        WP_PUSH(&work->blocked, (wp_keyed){key_of(in->share + out->share < 1 ? in->cell : next)}));
    if (work->frame.topology == WP_SQUARES && chord_between(work, in, out) >= 1 - HAIR) {
        return WP_OK; /* Only diagonal steps cross a wall that is a cell thick. */
    }
    wp_window around = wp_window_overlap(cells_touching(work->frame.topology, in->cell),
                                         cells_touching(work->frame.topology, next));
    WP_EACH_CELL (cell, around) {
        WP_TRY_ALLOC(WP_PUSH(&work->beside, (wp_keyed){key_of(cell)}));
    }
    return WP_OK;
}

static wp_status find_thin_parts(survey *work)
{
    measure_rings(work);
    WP_TRY(walk_edges(work, note_crossings));
    crossing *all = work->crossings.items;
    if (work->crossings.count > 0) {
        qsort(all, work->crossings.count, sizeof *all, compare_crossings);
    }
    for (size_t i = 0; i + 1 < work->crossings.count;) {
        bool is_pair = step_key(&all[i]) == step_key(&all[i + 1]);
        if (is_pair && is_thin(work, &all[i], &all[i + 1])) {
            WP_TRY(note_thin_part(work, &all[i], &all[i + 1]));
        }
        i += is_pair ? 2 : 1;
    }
    wp_keyed_make_set(&work->beside);
    return WP_OK;
}

/* A cell is all that is nearer to its centre than to those of the cells across its sides. The edge
 * is cut back by each of those borders in turn. */
static bool runs_through(const wp_frame *frame, const edge *side, wp_cell cell)
{
    wp_point centre = wp_cell_centre(frame, cell);
    double first = 0;
    double last = 1;
    wp_moves moves =
        has_square_cells(frame) ? WP_MOVES_STRAIGHT : wp_hex_moves(frame->topology, cell);
    for (; moves != 0; moves &= moves - 1) {
        wp_point next = wp_cell_centre(frame, wp_cell_after(cell, __builtin_ctz(moves)));
        wp_point vector = {next.x - centre.x, next.y - centre.y};
        wp_point border = wp_between(centre, next, 0.5 - HAIR);
        double from_beyond =
            (side->from.x - border.x) * vector.x + (side->from.y - border.y) * vector.y;
        double to_beyond = (side->to.x - border.x) * vector.x + (side->to.y - border.y) * vector.y;
        if (from_beyond > 0 && to_beyond > 0) {
            return false;
        }
        if (from_beyond > 0) {
            first = wp_max(first, from_beyond / (from_beyond - to_beyond));
        } else if (to_beyond > 0) {
            last = wp_min(last, from_beyond / (from_beyond - to_beyond));
        }
    }
    return first < last;
}

static wp_status note_cell(survey *work, const edge *side, wp_cell cell)
{
    if (runs_through(&work->frame, side, cell) &&
        (work->is_all_thin || wp_keyed_includes(&work->beside, key_of(cell)))) {
        WP_TRY_ALLOC(WP_PUSH(&work->blocked, (wp_keyed){key_of(cell)}));
    }
    return WP_OK;
}

/* Adds the part of a span that is in the window. Spans come in the order of their first cells. */
static wp_status add_within(wp_spans *spans, wp_span span, wp_window window)
{
    wp_window part =
        wp_window_overlap(window, (wp_window){{span.first, span.y}, {span.end, span.y + 1}});
    if (wp_window_is_empty(part)) {
        return WP_OK;
    }
    if (spans->count > 0 && WP_LAST(spans).y == span.y && WP_LAST(spans).end >= part.first.x) {
        WP_LAST(spans).end = wp_greater(WP_LAST(spans).end, part.end.x);
        return WP_OK;
    }
    WP_TRY_ALLOC(WP_PUSH(spans, (wp_span){span.y, part.first.x, part.end.x}));
    return WP_OK;
}

static wp_status merge(const survey *work, wp_spans *spans, wp_window window)
{
    const wp_span *covered = work->covered.items;
    size_t next = 0;
    for (size_t i = 0; i < work->blocked.count; i++) {
        uint64_t key = work->blocked.items[i].key;
        for (; next < work->covered.count &&
               key_of((wp_cell){covered[next].first, covered[next].y}) < key;
             next++) {
            WP_TRY(add_within(spans, covered[next], window));
        }
        wp_cell cell = cell_of(key);
        WP_TRY(add_within(spans, (wp_span){cell.y, cell.x, cell.x + 1}, window));
    }
    for (; next < work->covered.count; next++) {
        WP_TRY(add_within(spans, covered[next], window));
    }
    return WP_OK;
}

static wp_status survey_shape(survey *work)
{
    WP_TRY(wp_cover(&work->covered, work->shape, work->given, work->window, work->budget));
    wp_box box = box_in_cells(work->shape, work->given);
    work->is_all_thin = work->covered.count == 0 &&
                        wp_max(box.high.x - box.low.x, box.high.y - box.low.y) <= SMALL_SIDE;
    WP_TRY(find_thin_parts(work));
    if (work->is_all_thin || work->beside.count > 0) {
        WP_TRY(walk_edges(work, note_cell));
    }
    wp_keyed_make_set(&work->blocked);
    return WP_OK;
}

wp_status wp_cover_solid(wp_spans *spans, const wp_shape *shape, const wp_frame *frame,
                         wp_window window, size_t *budget)
{
    if (!wp_may_be_thin(shape, frame)) {
        return wp_cover(spans, shape, frame, window, budget);
    }
    spans->count = 0;
    WP_TRY(wp_spend(budget, shape->kind == WP_SHAPE_POLYGON ? wp_shape_vertex_count(shape) : 0));
    window = wp_cover_solid_window(shape, frame, window);
    if (wp_window_is_empty(window)) {
        return WP_OK;
    }
    survey work = {shape, frame, regular_frame(frame), wp_window_grown(window, CONTEXT),
                   .ring_lengths = wp_allocate(wp_shape_ring_count(shape), sizeof(double))};
    work.budget = budget;
    wp_status status = work.ring_lengths ? survey_shape(&work) : WP_NO_MEMORY;
    if (status == WP_OK) {
        status = merge(&work, spans, window);
    }
    wp_free(work.ring_lengths);
    WP_ARRAY_FREE(&work.covered);
    WP_ARRAY_FREE(&work.crossings);
    WP_ARRAY_FREE(&work.beside);
    WP_ARRAY_FREE(&work.blocked);
    return status;
}
