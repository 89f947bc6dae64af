/* The convex hull of a few fixed points. */
#pragma once

#include "geometry/lattice.h"

/* Sorts the points, and sets `hull` to the hull's corners in counter-clockwise order. Returns how
 * many there are. `hull` must have room for `count + 1` points. */
size_t wp_convex_hull(wp_fixed_point *points, size_t count, wp_fixed_point *hull);
