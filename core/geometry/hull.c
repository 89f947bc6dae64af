/* The lower chain is found from left to right, and the upper one on the way back. (Andrew, "Another
 * Efficient Algorithm for Convex Hulls in Two Dimensions", 1979.) */
#include "geometry/hull.h"

/* Appends a spot to the chain that starts at `first`, and drops the corners that it hides. */
static size_t extend(wp_spot *hull, size_t first, size_t count, wp_spot spot)
{
    while (count >= first + 2 && wp_orient(hull[count - 2], hull[count - 1], spot) <= 0) {
        count--;
    }
    hull[count] = spot;
    return count + 1;
}

size_t wp_convex_hull(wp_spot *spots, size_t count, wp_spot *hull)
{
    if (count == 0) {
        return 0;
    }
    wp_sort_spots(spots, count);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        length = extend(hull, 0, length, spots[i]);
    }
    size_t rightmost = length - 1;
    for (size_t i = count - 1; i-- > 0;) {
        length = extend(hull, rightmost, length, spots[i]);
    }
    return length - 1;
}
