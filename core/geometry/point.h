/* Points and boxes of the plane, in floating point. */
#pragma once

#include <math.h>

#include "base/containers/array.h"

typedef struct wp_point {
    double x;
    double y;
} wp_point;

typedef WP_ARRAY(wp_point) wp_points;

typedef struct wp_box {
    wp_point low;
    wp_point high;
} wp_box;

/* A box that holds nothing. wp_box_with grows it to the first point. */
#define WP_EMPTY_BOX ((wp_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

/* fmin and fmax are library calls, since they handle NaN. These are single instructions. */
static inline double wp_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double wp_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double wp_clamp(double value, double least, double most)
{
    return wp_min(wp_max(value, least), most);
}

static inline bool wp_points_equal(wp_point a, wp_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline double wp_distance(wp_point a, wp_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* The point that lies `share` of the way from `a` to `b`. */
static inline wp_point wp_between(wp_point a, wp_point b, double share)
{
    return (wp_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* Twice the signed area of a triangle: positive if `c` is left of the line from `a` to `b`. */
static inline double wp_twice_area(wp_point a, wp_point b, wp_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The share of the way along a segment, from 0 to 1, that is nearest to `point`. */
static inline double wp_nearest_share(wp_point a, wp_point b, wp_point point)
{
    wp_point vector = {b.x - a.x, b.y - a.y};
    double along = (point.x - a.x) * vector.x + (point.y - a.y) * vector.y;
    return along > 0 ? wp_min(along / (vector.x * vector.x + vector.y * vector.y), 1) : 0;
}

static inline wp_point wp_segment_nearest(wp_point a, wp_point b, wp_point point)
{
    return wp_between(a, b, wp_nearest_share(a, b, point));
}

static inline double wp_segment_distance(wp_point a, wp_point b, wp_point point)
{
    return wp_distance(wp_segment_nearest(a, b, point), point);
}

static inline wp_box wp_box_with(wp_box box, wp_point point)
{
    return (wp_box){{wp_min(box.low.x, point.x), wp_min(box.low.y, point.y)},
                    {wp_max(box.high.x, point.x), wp_max(box.high.y, point.y)}};
}

static inline wp_box wp_box_union(wp_box a, wp_box b)
{
    return (wp_box){{wp_min(a.low.x, b.low.x), wp_min(a.low.y, b.low.y)},
                    {wp_max(a.high.x, b.high.x), wp_max(a.high.y, b.high.y)}};
}

/* The intersection of two boxes, which must meet. */
static inline wp_box wp_box_common(wp_box a, wp_box b)
{
    return (wp_box){{wp_max(a.low.x, b.low.x), wp_max(a.low.y, b.low.y)},
                    {wp_min(a.high.x, b.high.x), wp_min(a.high.y, b.high.y)}};
}

static inline wp_box wp_box_grown(wp_box box, double margin)
{
    return (wp_box){{box.low.x - margin, box.low.y - margin},
                    {box.high.x + margin, box.high.y + margin}};
}

static inline bool wp_box_is_empty(const wp_box *box)
{
    return box->low.x > box->high.x;
}

static inline wp_box wp_box_of(const wp_point *points, size_t count)
{
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        box = wp_box_with(box, points[i]);
    }
    return box;
}

static inline bool wp_boxes_meet(const wp_box *a, const wp_box *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y;
}

/* 0 if the point is inside. */
static inline double wp_box_distance_squared(const wp_box *box, wp_point point)
{
    double across = point.x - wp_clamp(point.x, box->low.x, box->high.x);
    double down = point.y - wp_clamp(point.y, box->low.y, box->high.y);
    return across * across + down * down;
}

/* 0 if they meet. */
static inline double wp_boxes_distance_squared(const wp_box *a, const wp_box *b)
{
    double across = wp_max(wp_max(a->low.x - b->high.x, b->low.x - a->high.x), 0);
    double down = wp_max(wp_max(a->low.y - b->high.y, b->low.y - a->high.y), 0);
    return across * across + down * down;
}

static inline double wp_boxes_distance(const wp_box *a, const wp_box *b)
{
    return sqrt(wp_boxes_distance_squared(a, b));
}
