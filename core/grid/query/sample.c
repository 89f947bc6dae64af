/* A run of open cells is drawn with a chance in proportion to its area. Where the disc cuts
 * through squares, a point is drawn from the box around the part of the run that is in the disc,
 * and kept if it is in the disc itself. That part is convex, so it fills at least half of the
 * box. */
#include "grid/query/sample.h"

#include "base/containers/sort.h"
#include "base/random.h"
#include "grid/edit/cover.h"
#include "grid/query/line.h"
#include "grid/query/raster.h"

enum {
    /* Only a disc so small that rounding swamps it takes more tries than this for each point. */
    MOST_TRIES = 64
};

typedef struct weighted_run {
    double area_so_far; /* of this run and those before it, in cells */
    uint16_t y;
    uint16_t first;
    uint16_t end;
} weighted_run;

typedef struct sampler {
    const wp_grid *grid;
    const wp_sampling *sampling;
    bool cuts_cells; /* the disc cuts through squares */
    wp_point middle; /* of the disc, in cells from the grid's first corner */
    wp_point radii;
    wp_random random;
    wp_spans spans; /* where to look for open cells */
    WP_ARRAY(weighted_run) runs;
} sampler;

/* Half of the disc's chord, as a share of its radius, where that is longest between two lines. */
static double half_chord(double middle, double radius, double low, double high)
{
    double away = (middle - wp_clamp(middle, low, high)) / radius;
    return sqrt(wp_max(0, (1 - away) * (1 + away)));
}

/* The box around the part of a span that is in the disc. */
static wp_box box_of(const sampler *work, wp_span span)
{
    wp_box box = {{span.first, span.y}, {span.end, span.y + 1}};
    if (!work->cuts_cells) {
        return box;
    }
    wp_point middle = work->middle;
    wp_point half = {work->radii.x * half_chord(middle.y, work->radii.y, box.low.y, box.high.y),
                     work->radii.y * half_chord(middle.x, work->radii.x, box.low.x, box.high.x)};
    return (wp_box){{wp_clamp(middle.x - half.x, box.low.x, box.high.x),
                     wp_clamp(middle.y - half.y, box.low.y, box.high.y)},
                    {wp_clamp(middle.x + half.x, box.low.x, box.high.x),
                     wp_clamp(middle.y + half.y, box.low.y, box.high.y)}};
}

static wp_status list_spans(sampler *work)
{
    const wp_frame *frame = &work->grid->frame;
    wp_window whole = wp_whole_window(&work->grid->cells.layout);
    wp_point around = work->sampling->around.point;
    double within = work->sampling->within;
    if (isfinite(within) && !work->cuts_cells) {
        size_t budget = SIZE_MAX;
        wp_shape disc = {WP_SHAPE_CIRCLE, {around.x, around.y, within}};
        return wp_cover(&work->spans, &disc, frame, whole, &budget);
    }
    double reach = work->cuts_cells ? work->radii.y : INFINITY;
    int32_t first = (int32_t)wp_clamp(work->middle.y - reach, 0, whole.end.y);
    int32_t end = (int32_t)wp_clamp(work->middle.y + reach + 1, 0, whole.end.y);
    for (int32_t y = first; y < end; y++) {
        wp_box box = box_of(work, (wp_span){y, 0, whole.end.x});
        WP_TRY_ALLOC(
            WP_PUSH(&work->spans, (wp_span){y, (int32_t)box.low.x, (int32_t)ceil(box.high.x)}));
    }
    return WP_OK;
}

/* A run is all of one component, and so is a single diamond where they are in rows. */
static wp_status list_runs(sampler *work, wp_span span)
{
    const uint8_t *row = wp_bit_row(&work->grid->rows, span.y);
    for (wp_span run = span;
         (run.first = wp_bit_row_find(row, run.first, span.end, true)) < span.end;
         run.first = run.end) {
        run.end = wp_has_joined_rows(work->grid->frame.topology)
                      ? (int32_t)wp_min(wp_bit_row_find(row, run.first, span.end, false), span.end)
                      : run.first + 1;
        wp_box box = box_of(work, run);
        double area = (box.high.x - box.low.x) * (box.high.y - box.low.y);
        wp_location first = wp_grid_location(work->grid, (wp_cell){run.first, run.y});
        if (area > 0 && wp_sampling_takes(work->sampling, first.component)) {
            double before = work->runs.count > 0 ? WP_LAST(&work->runs).area_so_far : 0;
            WP_TRY_ALLOC(
                WP_PUSH(&work->runs, (weighted_run){before + area, (uint16_t)run.y,
                                                    (uint16_t)run.first, (uint16_t)run.end}));
        }
    }
    return WP_OK;
}

static wp_span draw_run(sampler *work)
{
    const weighted_run *runs = work->runs.items;
    double area = wp_random_fraction(&work->random) * WP_LAST(&work->runs).area_so_far;
    size_t place = 0;
    WP_LOWER_BOUND(place, work->runs.count - 1, runs[place].area_so_far <= area);
    return (wp_span){runs[place].y, runs[place].first, runs[place].end};
}

/* A hexagon is three rhombi, each between two of every other corner. A diamond is one. */
static wp_point draw_in_hex(wp_random *random, wp_topology topology, wp_cell cell)
{
    static const wp_point corners[] = {
        {0, -2.0 / 3}, {0.5, 1.0 / 3}, {-0.5, 1.0 / 3}, {0, -2.0 / 3}};
    const wp_point *pair = &corners[wp_random_below(random, 3)];
    double first = wp_random_fraction(random);
    double second = wp_random_fraction(random);
    wp_point offset = {first * pair[0].x + second * pair[1].x,
                       first * pair[0].y + second * pair[1].y};
    offset =
        wp_has_diamonds(topology) ? (wp_point){(first - second) / 2, first + second - 1} : offset;
    wp_point centre = wp_cell_centre(&(wp_frame){{0, 0}, {1, 1}, topology}, cell);
    return wp_has_hex_columns(topology) ? (wp_point){centre.x + offset.y, centre.y + offset.x}
                                        : (wp_point){centre.x + offset.x, centre.y + offset.y};
}

static wp_point draw_point(sampler *work)
{
    const wp_frame *frame = &work->grid->frame;
    wp_span run = draw_run(work);
    wp_box box = box_of(work, run);
    wp_line_end place = {0};
    place.at.x = box.low.x + wp_random_fraction(&work->random) * (box.high.x - box.low.x);
    place.at.y = box.low.y + wp_random_fraction(&work->random) * (box.high.y - box.low.y);
    place.cell = (wp_cell){(int32_t)wp_min(place.at.x, run.end - 1), run.y};
    if (frame->topology != WP_SQUARES) {
        place.at = draw_in_hex(&work->random, frame->topology, place.cell);
    }
    return wp_line_point(frame, place);
}

/* A wall may run through a raster's cell, and leave a part of it to another component. */
static bool is_kept(const sampler *work, wp_point point)
{
    const wp_grid *grid = work->grid;
    if (work->cuts_cells &&
        wp_distance(point, work->sampling->around.point) > work->sampling->within) {
        return false;
    }
    if (!grid->mesh) {
        return true;
    }
    wp_location place = wp_locate(&grid->space, (wp_position){point}, WP_ANY_COMPONENT);
    return place.ground == WP_GROUND_WALKABLE && wp_raster_has_ground(grid, point) &&
           wp_sampling_takes(work->sampling, place.component);
}

static wp_status sample(sampler *work, wp_positions *points)
{
    const wp_sampling *sampling = work->sampling;
    WP_TRY(list_spans(work));
    for (size_t i = 0; i < work->spans.count; i++) {
        WP_TRY(list_runs(work, work->spans.items[i]));
    }
    if (work->runs.count == 0) {
        return WP_OK;
    }
    WP_TRY_ALLOC(WP_RESERVE(points, sampling->count));
    for (size_t kept = 0, tries = 0; kept < sampling->count && tries < (kept + 1) * MOST_TRIES;
         tries++) {
        wp_point point = draw_point(work);
        if (is_kept(work, point)) {
            points->items[points->count++] = (wp_position){point};
            kept++;
        }
    }
    return WP_OK;
}

wp_status wp_grid_sample(const wp_space *space, const wp_sampling *sampling, wp_positions *points)
{
    sampler work = {(const wp_grid *)space, sampling, .random = {sampling->seed}};
    const wp_frame *frame = &work.grid->frame;
    wp_point size = frame->cell_size;
    work.cuts_cells =
        isfinite(sampling->within) && frame->topology == WP_SQUARES && !frame->is_in_cells;
    if (work.cuts_cells) {
        work.middle = (wp_point){(sampling->around.point.x - frame->origin.x) / size.x,
                                 (sampling->around.point.y - frame->origin.y) / size.y};
        work.radii = (wp_point){sampling->within / size.x, sampling->within / size.y};
    }
    wp_status status = work.cuts_cells && sampling->within == 0 ? WP_OK : sample(&work, points);
    WP_ARRAY_FREE(&work.spans);
    WP_ARRAY_FREE(&work.runs);
    return status;
}
