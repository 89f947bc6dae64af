/* Points with heights, for 3D levels.
 *
 * A level is searched in plan view, where a point has two coordinates like any other. A height only
 * says which floor is meant. On a flat map it is 0, and nothing reads it. */
#pragma once

#include "geometry/point.h"

typedef struct wp_position {
    wp_point point;
    double height;
} wp_position;

typedef WP_ARRAY(wp_position) wp_positions;

/* The heights of a model's vertices, which plane geometry takes as bare points. Empty if flat. */
typedef WP_ARRAY(double) wp_heights;

/* One position of a list. If `heights` is NULL, its height is 0. */
static inline wp_position wp_position_at(const wp_point *points, const double *heights,
                                         size_t index)
{
    return (wp_position){points[index], heights ? heights[index] : 0};
}

static inline double wp_position_distance(wp_position a, wp_position b)
{
    return hypot(wp_distance(a.point, b.point), a.height - b.height);
}

static inline wp_position wp_position_between(wp_position a, wp_position b, double share)
{
    return (wp_position){wp_between(a.point, b.point, share),
                         a.height + (b.height - a.height) * share};
}

/* How far a point lies beyond `at` in a direction, times the length of that direction. */
static inline double wp_depth(wp_point point, wp_point at, wp_point direction)
{
    return (point.x - at.x) * direction.x + (point.y - at.y) * direction.y;
}

/* Clips a polygon to the side of `at` that `inward` points to, and returns its new count. `part`
 * must have room for twice `count`. (Sutherland and Hodgman, 1974.) */
size_t wp_clip_positions(const wp_position *whole, size_t count, wp_point at, wp_point inward,
                         wp_position *part);

/* The same for the part where a measure, which is given for each corner, is not negative. */
size_t wp_clip_positions_by(const wp_position *whole, const double *measures, size_t count,
                            wp_position *part);

/* The normal's length is twice the area. It points up if the triangle is counter-clockwise. */
static inline wp_position wp_triangle_normal(wp_position a, wp_position b, wp_position c)
{
    wp_position u = {{b.point.x - a.point.x, b.point.y - a.point.y}, b.height - a.height};
    wp_position v = {{c.point.x - a.point.x, c.point.y - a.point.y}, c.height - a.height};
    return (wp_position){
        {u.point.y * v.height - u.height * v.point.y, u.height * v.point.x - u.point.x * v.height},
        u.point.x * v.point.y - u.point.y * v.point.x};
}

/* The heights from one to another, both included. */
typedef struct wp_band {
    double low;
    double high;
} wp_band;

#define WP_EMPTY_BAND ((wp_band){INFINITY, -INFINITY})

static inline wp_band wp_band_with(wp_band band, double height)
{
    return (wp_band){wp_min(band.low, height), wp_max(band.high, height)};
}

static inline wp_band wp_band_union(wp_band a, wp_band b)
{
    return (wp_band){wp_min(a.low, b.low), wp_max(a.high, b.high)};
}

static inline wp_band wp_band_grown(wp_band band, double margin)
{
    return (wp_band){band.low - margin, band.high + margin};
}

/* 0 if they meet. */
static inline double wp_bands_gap(wp_band a, wp_band b)
{
    return wp_max(wp_max(a.low - b.high, b.low - a.high), 0);
}

/* A box in plan view, between two heights. */
typedef struct wp_volume {
    wp_box box;
    wp_band band;
} wp_volume;

#define WP_EMPTY_VOLUME ((wp_volume){WP_EMPTY_BOX, WP_EMPTY_BAND})

static inline wp_volume wp_volume_with(wp_volume volume, wp_position position)
{
    return (wp_volume){wp_box_with(volume.box, position.point),
                       wp_band_with(volume.band, position.height)};
}

/* Which of a user's three coordinates is the height. The other two, in order, are the plan's. */
typedef enum wp_up {
    WP_FLAT,
    WP_Y_UP,
    WP_Z_UP,
} wp_up;

static inline wp_position wp_position_from(const double coordinates[3], wp_up up)
{
    return (wp_position){{coordinates[0], coordinates[up == WP_Y_UP ? 2 : 1]},
                         coordinates[up == WP_Y_UP ? 1 : 2]};
}

static inline void wp_position_coordinates(wp_position position, wp_up up, double coordinates[3])
{
    coordinates[0] = position.point.x;
    coordinates[1] = up == WP_Y_UP ? position.height : position.point.y;
    coordinates[2] = up == WP_Y_UP ? position.point.y : position.height;
}
