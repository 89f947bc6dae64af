/* The convex hull of a few spots. */
#pragma once

#include "geometry/lattice.h"

/* Sorts the spots, and sets `hull`, which has room for one more than their count, to its corners in
 * counter-clockwise order. Returns how many those are. */
size_t wp_convex_hull(wp_spot *spots, size_t count, wp_spot *hull);
