/* Segments and circles, in floating point. */
#pragma once

#include "geometry/window.h"

/* With a radius, the circle around `a`. Without, the segment, which may be a single point. */
typedef struct wp_curve {
    wp_point a;
    wp_point b;
    double radius;
} wp_curve;

static inline wp_point wp_segment_nearest(wp_point a, wp_point b, wp_point point)
{
    return wp_between(a, b, wp_nearest_share(a, b, point));
}

static inline double wp_segment_distance(wp_point a, wp_point b, wp_point point)
{
    return wp_distance(wp_segment_nearest(a, b, point), point);
}

static inline wp_box wp_curve_box(const wp_curve *curve)
{
    return wp_box_grown(wp_box_with((wp_box){curve->a, curve->a}, curve->b), curve->radius);
}

/* 0 if they meet. */
static inline double wp_boxes_distance(const wp_box *a, const wp_box *b)
{
    double across = wp_max(wp_max(a->low.x - b->high.x, b->low.x - a->high.x), 0);
    double down = wp_max(wp_max(a->low.y - b->high.y, b->low.y - a->high.y), 0);
    return sqrt(across * across + down * down);
}

/* The point at `distance` from `from`, in the direction of `to`; or of x, if those are the same. */
wp_point wp_towards(wp_point from, wp_point to, double distance);

/* `point`, moved by `distance` to the left of the way from `a` to `b`, which must differ. */
wp_point wp_beside(wp_point point, wp_point a, wp_point b, double distance);

/* The least distance between two segments. */
double wp_segments_distance(const wp_curve *first, const wp_curve *second);

/* Narrows a segment to its part within a circle. False if there is none. */
bool wp_segment_clip(wp_curve *segment, wp_point centre, double radius);

/* Writes the points where two curves cross, or touch to within `slack`, and returns how many. Those
 * that run together have none. */
size_t wp_curves_cross(const wp_curve *first, const wp_curve *second, double slack,
                       wp_point crossings[2]);
