/* Fixed-point coordinates, on which geometry is exact.
 *
 * A mesh lives on an integer lattice of at most 10^12 steps a side, centred on its map. A step is
 * the lattice's unit of length. Whether a point is left of a line, right of it or on it then has
 * one exact answer, and nothing that is built on such predicates needs a tolerance. The step is a
 * power of ten, so a coordinate that was written in decimals comes back unchanged, and points that
 * are collinear on paper are collinear on the lattice. */
#pragma once

#include "base/compiler.h"
#include "geometry/point.h"

/* A point of the lattice, or the vector between two. */
typedef struct wp_fixed_point {
    int64_t x;
    int64_t y;
} wp_fixed_point;

typedef WP_ARRAY(wp_fixed_point) wp_fixed_points;

typedef struct wp_lattice {
    double power;   /* a power of ten: the step, or its inverse if `is_fine` */
    bool is_fine;   /* the step is below 1 */
    wp_point shift; /* the centre, in whole steps from the origin */
    double step;
} wp_lattice;

/* The finest lattice for `bounds` on which no two points convert to the same double. */
wp_lattice wp_lattice_for(wp_box bounds);

/* Converts a point from the map's units to steps from the centre, without rounding it. */
wp_point wp_lattice_scale(const wp_lattice *lattice, wp_point point);

static inline wp_box wp_lattice_box(const wp_lattice *lattice, wp_box box)
{
    return (wp_box){wp_lattice_scale(lattice, box.low), wp_lattice_scale(lattice, box.high)};
}

/* Converts a box from steps to the map's units. */
wp_box wp_lattice_unscale(const wp_lattice *lattice, wp_box box);

wp_point wp_lattice_point(const wp_lattice *lattice, wp_fixed_point point);

/* Converts a length from steps to the map's units. */
static inline double wp_lattice_length(const wp_lattice *lattice, double steps)
{
    return lattice->is_fine ? steps / lattice->power : steps * lattice->power;
}

/* Converts twice an area in square steps to an area in the map's units. A whole number is exact. */
static inline double wp_lattice_area(const wp_lattice *lattice, wp_int128 twice_area)
{
    long double square = (long double)lattice->power * lattice->power;
    long double area = (long double)twice_area / 2;
    return (double)(lattice->is_fine ? area / square : area * square);
}

/* The lattice point nearest to a scaled point. A point too far away for exact arithmetic is first
 * moved towards the centre. */
wp_fixed_point wp_fixed_round(wp_point scaled);

static inline wp_point wp_fixed_to_point(wp_fixed_point point)
{
    return (wp_point){(double)point.x, (double)point.y};
}

static inline bool wp_fixed_equal(wp_fixed_point a, wp_fixed_point b)
{
    return a.x == b.x && a.y == b.y;
}

/* The vector from one point to another. */
static inline wp_fixed_point wp_vector(wp_fixed_point from, wp_fixed_point to)
{
    return (wp_fixed_point){to.x - from.x, to.y - from.y};
}

static inline double wp_vector_length(wp_fixed_point vector)
{
    return wp_distance((wp_point){0, 0}, wp_fixed_to_point(vector));
}

/* Positive if `b` turns left of `a`. */
static inline wp_int128 wp_cross(wp_fixed_point a, wp_fixed_point b)
{
    return (wp_int128)a.x * b.y - (wp_int128)a.y * b.x;
}

static inline wp_int128 wp_dot(wp_fixed_point a, wp_fixed_point b)
{
    return (wp_int128)a.x * b.x + (wp_int128)a.y * b.y;
}

/* 1 if `c` is left of the line from `a` to `b`, -1 if it is right, 0 if it is on it. */
static inline int wp_orient(wp_fixed_point a, wp_fixed_point b, wp_fixed_point c)
{
    wp_int128 cross = wp_cross(wp_vector(a, b), wp_vector(a, c));
    return (cross > 0) - (cross < 0);
}

/* Whether a path goes straight on at `b`. */
static inline bool wp_goes_straight(wp_fixed_point a, wp_fixed_point b, wp_fixed_point c)
{
    return wp_orient(a, b, c) == 0 && wp_dot(wp_vector(a, b), wp_vector(b, c)) > 0;
}

/* Whether the corner at `b` of a counter-clockwise polygon is convex, or straight. */
static inline bool wp_is_convex(wp_fixed_point a, wp_fixed_point b, wp_fixed_point c)
{
    return wp_orient(a, b, c) > 0 || wp_goes_straight(a, b, c);
}

/* Whether `d` is strictly inside the circle through a counter-clockwise triangle. The fixed points
 * must be within 2^43 of each other. */
bool wp_in_circle(wp_fixed_point a, wp_fixed_point b, wp_fixed_point c, wp_fixed_point d);

/* By x, and then by y. */
void wp_sort_fixed_points(wp_fixed_point *points, size_t count);

/* A hash of a point and a seed. */
static inline uint64_t wp_fixed_hash(wp_fixed_point point, uint64_t seed)
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t key = (seed * odd ^ (uint64_t)point.x) * odd;
    return (key ^ key >> 32 ^ (uint64_t)point.y) * odd;
}
