/* Crops a large ring to the part that matters within a box, called its window. */
#pragma once

#include "geometry/point.h"

/* The Cohen-Sutherland outcode: a bit for each side of the box that the point is beyond. */
static inline unsigned wp_sides_passed(const wp_box *box, wp_point point)
{
    return (unsigned)(point.x < box->low.x) | (unsigned)(point.x > box->high.x) << 1 |
           (unsigned)(point.y < box->low.y) << 2 | (unsigned)(point.y > box->high.y) << 3;
}

/* Appends the next point of a ring, which must have room, and drops earlier points that it makes
 * needless. The segments that meet the window are unchanged, and so is the winding number of every
 * point in the window. Outside the window the ring may come to cross itself. */
static inline void wp_ring_extend(wp_points *ring, wp_point point, const wp_box *window)
{
    while (ring->count >= 2 &&
           (wp_sides_passed(window, point) & wp_sides_passed(window, WP_LAST(ring)) &
            wp_sides_passed(window, ring->items[ring->count - 2])) != 0) {
        ring->count--;
    }
    ring->items[ring->count++] = point;
}
