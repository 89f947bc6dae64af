/* The convex hull of a few fixed points. */
#pragma once

#include "geometry/lattice.h"

/* Sorts the fixed points, and sets `hull`, which has room for one more than their count, to its
 * corners in counter-clockwise order. Returns how many those are. */
size_t wp_convex_hull(wp_fixed_point *fixed_points, size_t count, wp_fixed_point *hull);
