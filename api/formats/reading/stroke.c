#include "formats/reading/stroke.h"

#include "base/assert.h"

#define STEPS_PER_PIXEL 1e6

/* A line is shifted by this much, and lengthened at each end by ten times as much. A line as wide
 * as a cell then covers exactly one row of cell centres, whether it was drawn through the centres
 * or along the cells' borders. */
#define NUDGE 1e-3

bool wp_stroke_add_point(wp_points *points, wp_point point)
{
    point = (wp_point){rint(point.x * STEPS_PER_PIXEL) / STEPS_PER_PIXEL + 0.0,
                       rint(point.y * STEPS_PER_PIXEL) / STEPS_PER_PIXEL + 0.0};
    return (points->count > 0 && wp_points_equal(WP_LAST(points), point)) || WP_PUSH(points, point);
}

/* The transform from a plane with its origin at `at`, whose x runs along a segment and whose y runs
 * to the segment's side. */
static wp_affine along(wp_point from, wp_point to, wp_point at)
{
    double length = wp_distance(from, to);
    wp_point way = {(to.x - from.x) / length, (to.y - from.y) / length};
    return (wp_affine){way, {way.y, -way.x}, {at.x + NUDGE, at.y + NUDGE}};
}

static bool add_from(wp_points *ring, const wp_affine *plane, double x, double y)
{
    return wp_stroke_add_point(ring, wp_affine_apply(plane, (wp_point){x, y}));
}

/* Adds a mitre joint if there is room for one. Otherwise each segment is squared off and the ring
 * passes through the joint, so that it winds around both segments however they overlap. */
static bool add_joint(wp_points *ring, const wp_point three[3], double half)
{
    wp_affine in = along(three[0], three[1], three[1]);
    wp_affine out = along(three[1], three[2], three[1]);
    double cosine = in.across.x * out.across.x + in.across.y * out.across.y;
    double sine = wp_twice_area((wp_point){0, 0}, in.across, out.across);
    double room = wp_min(wp_distance(three[0], three[1]), wp_distance(three[1], three[2])) / 2;
    if (cosine > -0.5 && half * fabs(sine) <= room * (1 + cosine)) {
        return add_from(ring, &in, half * sine / (1 + cosine), half);
    }
    return add_from(ring, &in, half, half) && add_from(ring, &in, half, 0) &&
           add_from(ring, &in, 0, 0) && add_from(ring, &out, -half, 0) &&
           add_from(ring, &out, -half, half);
}

/* One side of a line. */
static wp_status add_side(wp_points *ring, const wp_points *line, double half)
{
    const wp_point *points = line->items;
    size_t last = line->count - 1;
    wp_affine start = along(points[0], points[1], points[0]);
    wp_affine end = along(points[last - 1], points[last], points[last]);
    WP_TRY_ALLOC(add_from(ring, &start, -10 * NUDGE, half));
    for (size_t i = 0; i + 2 <= last; i++) {
        WP_TRY_ALLOC(add_joint(ring, &points[i], half));
    }
    WP_TRY_ALLOC(add_from(ring, &end, 10 * NUDGE, half));
    return WP_OK;
}

wp_status wp_stroke_line(wp_points *ring, wp_points *line, double width)
{
    WP_ASSERT(line->count >= 2);
    WP_TRY(add_side(ring, line, width / 2));
    WP_REVERSE(line);
    return add_side(ring, line, width / 2);
}
