/* Arithmetic on points as vectors. */
#pragma once

#include "geometry/point.h"

static inline wp_point wp_minus(wp_point a, wp_point b)
{
    return (wp_point){a.x - b.x, a.y - b.y};
}

static inline wp_point wp_times(wp_point a, double factor)
{
    return (wp_point){a.x * factor, a.y * factor};
}

/* Returns a + factor * b. */
static inline wp_point wp_plus(wp_point a, wp_point b, double factor)
{
    return (wp_point){a.x + b.x * factor, a.y + b.y * factor};
}

static inline double wp_inner(wp_point a, wp_point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double wp_norm(wp_point a)
{
    return sqrt(wp_inner(a, a));
}

/* A quarter turn, from the x axis towards the y axis. */
static inline wp_point wp_left_of(wp_point a)
{
    return (wp_point){-a.y, a.x};
}

/* The zero vector stays zero. */
static inline wp_point wp_unit(wp_point a)
{
    double norm = wp_norm(a);
    return norm > 0 ? (wp_point){a.x / norm, a.y / norm} : (wp_point){0, 0};
}

/* Shortened to `most`, if it is longer. */
static inline wp_point wp_capped(wp_point a, double most)
{
    return wp_inner(a, a) > most * most ? wp_times(wp_unit(a), most) : a;
}
