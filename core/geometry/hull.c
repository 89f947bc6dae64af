/* The lower chain is found from left to right, and the upper one on the way back. (Andrew, "Another
 * Efficient Algorithm for Convex Hulls in Two Dimensions", 1979.) */
#include "geometry/hull.h"

/* Appends a fixed point to the chain that starts at `first`, and drops the corners that it hides.
 */
static size_t extend(wp_fixed_point *hull, size_t first, size_t count, wp_fixed_point fixed_point)
{
    while (count >= first + 2 && wp_orient(hull[count - 2], hull[count - 1], fixed_point) <= 0) {
        count--;
    }
    hull[count] = fixed_point;
    return count + 1;
}

size_t wp_convex_hull(wp_fixed_point *fixed_points, size_t count, wp_fixed_point *hull)
{
    if (count == 0) {
        return 0;
    }
    wp_sort_fixed_points(fixed_points, count);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        length = extend(hull, 0, length, fixed_points[i]);
    }
    size_t rightmost = length - 1;
    for (size_t i = count - 1; i-- > 0;) {
        length = extend(hull, rightmost, length, fixed_points[i]);
    }
    return length - 1;
}
