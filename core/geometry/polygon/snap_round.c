/* Two segments rarely cross at a lattice point, and moving the crossing to one can make new
 * crossings. So the unit square around each end and each crossing is called a hot pixel, and every
 * segment is bent through the centre of each hot pixel that it passes. Nothing moves by more than
 * half a step, and no new crossing can arise. (Hobby, "Practical Segment Intersection with Finite
 * Precision Output", 1999.) */
#include "geometry/polygon/snap_round.h"

#include <stdlib.h>

#include "base/containers/sort.h"
#include "geometry/box_tree.h"
#include "geometry/polygon/intersection_budget.h"

/* Coincident segments each pass all the same hot pixels, so pieces need a limit of their own. */
enum {
    PIECES_PER_VERTEX = 8
};

typedef struct snap_rounder {
    const wp_outline *outline;
    size_t max_vertices;
    wp_pieces *result;
    wp_status status;
    size_t pair_count; /* of the segments that have been compared */
    size_t index;      /* of the current segment */
    wp_segment segment;
    wp_box box;
    wp_keyed_list passed;
} snap_rounder;

/* 0 if the segment comes near the box. */
static double measure(void *context, const wp_box *box)
{
    const snap_rounder *work = context;
    if (!wp_boxes_meet(box, &work->box)) {
        return 1;
    }
    wp_point from = wp_fixed_to_point(work->segment.from);
    wp_point to = wp_fixed_to_point(work->segment.to);
    double reach = fabs(to.x - from.x) * ((box->high.y - box->low.y) / 2 + 2) +
                   fabs(to.y - from.y) * ((box->high.x - box->low.x) / 2 + 2);
    return fabs(wp_twice_area(from, to, wp_between(box->low, box->high, 0.5))) > reach;
}

static wp_status drop_repeats(snap_rounder *work)
{
    wp_fixed_points *fixed_points = &work->result->fixed_points;
    wp_sort_fixed_points(fixed_points->items, fixed_points->count);
    size_t kept = 0;
    for (size_t i = 0; i < fixed_points->count; i++) {
        if (kept == 0 || !wp_fixed_equal(fixed_points->items[i], fixed_points->items[kept - 1])) {
            fixed_points->items[kept++] = fixed_points->items[i];
        }
    }
    fixed_points->count = kept;
    return kept > work->max_vertices ? WP_TOO_MANY_VERTICES : WP_OK;
}

static wp_status add_hot_pixel(snap_rounder *work, wp_fixed_point point)
{
    WP_TRY_ALLOC(WP_PUSH(&work->result->fixed_points, point));
    return work->result->fixed_points.count > 2 * work->max_vertices ? drop_repeats(work) : WP_OK;
}

/* Divides, and rounds to the nearest whole number. Halves round upwards. */
static int64_t divide(wp_int128 dividend, wp_int128 divisor)
{
    wp_int128 twice = (divisor > 0 ? 2 : -2) * dividend;
    divisor = divisor > 0 ? divisor : -divisor;
    wp_int128 quotient = (twice + divisor) / (2 * divisor);
    return (int64_t)(quotient - ((twice + divisor) % (2 * divisor) < 0));
}

static double note_crossing(void *context, uint32_t item, double limit)
{
    snap_rounder *work = context;
    const wp_segment *a = &work->segment;
    const wp_segment *b = &work->outline->segments.items[item];
    work->pair_count += item > work->index;
    if (item <= work->index ||
        wp_orient(a->from, a->to, b->from) * wp_orient(a->from, a->to, b->to) >= 0 ||
        wp_orient(b->from, b->to, a->from) * wp_orient(b->from, b->to, a->to) >= 0) {
        return limit;
    }
    wp_fixed_point vector = wp_vector(a->from, a->to);
    wp_fixed_point other = wp_vector(b->from, b->to);
    wp_int128 part = wp_cross(wp_vector(a->from, b->from), other);
    wp_int128 whole = wp_cross(vector, other);
    work->status =
        add_hot_pixel(work, (wp_fixed_point){a->from.x + divide(part * vector.x, whole),
                                             a->from.y + divide(part * vector.y, whole)});
    return work->status == WP_OK ? limit : -1;
}

/* Whether a line passes through a pixel. A pixel includes its two lesser sides, so that pixels tile
 * the plane. A line that only touches a corner therefore passes only if that is the least
 * corner. */
static bool line_passes(wp_fixed_point vector, wp_fixed_point to_centre)
{
    wp_int128 twice_cross = 2 * wp_cross(vector, to_centre);
    wp_int128 reach = llabs(vector.x) + llabs(vector.y);
    return (twice_cross < reach && twice_cross > -reach) || twice_cross == vector.x - vector.y;
}

bool wp_segment_passes(wp_fixed_point from, wp_fixed_point to, wp_fixed_point point)
{
    wp_fixed_point before = wp_vector(from, point);
    wp_fixed_point after = wp_vector(point, to);
    return (wp_int128)before.x * after.x >= 0 && (wp_int128)before.y * after.y >= 0 &&
           line_passes(wp_vector(from, to), before);
}

static double note_passing(void *context, uint32_t item, double limit)
{
    snap_rounder *work = context;
    wp_fixed_point to_centre =
        wp_vector(work->segment.from, work->result->fixed_points.items[item]);
    bool passes = line_passes(wp_vector(work->segment.from, work->segment.to), to_centre);
    uint64_t along = (uint64_t)(llabs(to_centre.x) + llabs(to_centre.y));
    if (passes && !WP_PUSH(&work->passed, (wp_keyed){along, item})) {
        work->status = WP_NO_MEMORY;
    }
    return limit;
}

static wp_status take_segment(snap_rounder *work, size_t index, const wp_build *build)
{
    work->index = index;
    work->segment = work->outline->segments.items[index];
    work->box = wp_segment_box(work->outline, index);
    work->passed.count = 0;
    return work->status != WP_OK ? work->status : wp_cancel_poll(build->cancel);
}

static wp_status find_hot_pixels(snap_rounder *work, wp_box_tree *tree, const wp_build *build)
{
    size_t count = work->outline->segments.count;
    WP_TRY(wp_box_tree_create(tree, count, wp_segment_box, work->outline));
    for (size_t i = 0; i < count; i++) {
        WP_TRY(take_segment(work, i, build));
        /* The segments form closed rings, so each one's end is the start of another. */
        WP_TRY(add_hot_pixel(work, work->segment.from));
        wp_box_tree_search(tree, 0, measure, note_crossing, work);
        if (work->pair_count > wp_intersection_budget(build, count)) {
            return WP_TOO_MANY_INTERSECTIONS;
        }
    }
    return work->status != WP_OK ? work->status : drop_repeats(work);
}

static wp_box fixed_point_box(const void *fixed_points, size_t index)
{
    wp_point point = wp_fixed_to_point(((const wp_fixed_point *)fixed_points)[index]);
    return (wp_box){point, point};
}

static wp_status cut_pieces(snap_rounder *work, wp_box_tree *tree, const wp_build *build)
{
    wp_pieces *result = work->result;
    WP_TRY(wp_box_tree_create(tree, result->fixed_points.count, fixed_point_box,
                              result->fixed_points.items));
    for (size_t i = 0; i < work->outline->segments.count; i++) {
        WP_TRY(take_segment(work, i, build));
        wp_box_tree_search(tree, 0, measure, note_passing, work);
        const wp_keyed *passed = work->passed.items;
        wp_sort_keyed(work->passed.items, work->passed.count);
        for (size_t j = 1; j < work->passed.count; j++) {
            wp_piece piece = {passed[j - 1].item, passed[j].item, work->segment.layer};
            WP_TRY_ALLOC(WP_PUSH(&result->pieces, piece));
        }
        if (result->pieces.count > PIECES_PER_VERTEX * work->max_vertices) {
            return WP_TOO_MANY_VERTICES;
        }
    }
    return work->status;
}

wp_status wp_snap_round(const wp_outline *outline, const wp_build *build, wp_pieces *result)
{
    snap_rounder work = {
        .outline = outline, .max_vertices = build->max_mesh_vertices, .result = result};
    wp_box_tree tree;
    wp_status status = find_hot_pixels(&work, &tree, build);
    wp_box_tree_free(&tree);
    if (status == WP_OK) {
        status = cut_pieces(&work, &tree, build);
        wp_box_tree_free(&tree);
    }
    WP_ARRAY_FREE(&work.passed);
    return status;
}
