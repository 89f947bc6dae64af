/* The lower chain is found from left to right, and the upper one on the way back. (Andrew, "Another
 * Efficient Algorithm for Convex Hulls in Two Dimensions", 1979.) */
#include "geometry/hull.h"

/* Appends a point to the chain that starts at `first`, and drops the corners that it hides. */
static size_t extend(wp_fixed_point *hull, size_t first, size_t count, wp_fixed_point point)
{
    while (count >= first + 2 && wp_orient(hull[count - 2], hull[count - 1], point) <= 0) {
        count--;
    }
    hull[count] = point;
    return count + 1;
}

size_t wp_convex_hull(wp_fixed_point *points, size_t count, wp_fixed_point *hull)
{
    if (count == 0) {
        return 0;
    }
    wp_sort_fixed_points(points, count);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        length = extend(hull, 0, length, points[i]);
    }
    size_t rightmost = length - 1;
    for (size_t i = count - 1; i-- > 0;) {
        length = extend(hull, rightmost, length, points[i]);
    }
    return length - 1;
}
