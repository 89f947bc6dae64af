/* Segments and circles, in floating point. */
#pragma once

#include "geometry/point.h"

/* The circle around `a` if `radius` is not 0. Otherwise the segment, which may be one point. */
typedef struct wp_curve {
    wp_point a;
    wp_point b;
    double radius;
} wp_curve;

static inline wp_box wp_curve_box(const wp_curve *curve)
{
    return wp_box_grown(wp_box_with((wp_box){curve->a, curve->a}, curve->b), curve->radius);
}

/* The point at `distance` from `from` towards `to`, or along the x axis if those are equal. */
wp_point wp_towards(wp_point from, wp_point to, double distance);

/* `point`, moved by `distance` to the left of the way from `a` to `b`, which must differ. */
wp_point wp_beside(wp_point point, wp_point a, wp_point b, double distance);

/* The least distance between two segments. */
double wp_segments_distance(const wp_curve *first, const wp_curve *second);

/* Clips a segment to a circle. Returns false if no part of it is inside. */
bool wp_segment_clip(wp_curve *segment, wp_point centre, double radius);

/* Writes the points where two curves cross, or touch to within `slack`, and returns how many.
 * Curves that coincide have none. */
size_t wp_curves_cross(const wp_curve *first, const wp_curve *second, double slack,
                       wp_point crossings[2]);
