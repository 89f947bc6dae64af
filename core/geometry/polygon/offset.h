/* Polygon offsetting: erodes the walkable area by an agent's radius. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"

/* Erosion removes nothing that is further than this many radii from a wall. */
#define WP_RADIUS_REACH 1.05

/* Tangents that are this far apart meet at 1.046 times the radius. */
#define WP_LARGEST_TURN (34 * M_PI / 180)

/* In steps. A smaller radius would be lost in rounding. */
enum {
    WP_LEAST_RADIUS = 4
};

typedef struct wp_offset {
    double radius;       /* in steps */
    double largest_turn; /* from one tangent to the next, around a corner */
} wp_offset;

/* Appends the points that join two offset walls at a corner. The first wall arrives along the
 * vector `arriving`, and the second turns right from it by the angle `turn`. At a reflex corner,
 * the points are where successive tangents meet. A concave corner, whose turn is negative, gives
 * three: the first wall's end, the corner itself, and the second wall's start. Returns false when
 * memory runs out. */
bool wp_offset_corner(wp_fixed_points *points, wp_offset offset, wp_fixed_point corner,
                      wp_fixed_point arriving, double turn);

/* Moves the walls of an outline of rings, all in layer 0, inwards by `radius` steps. What is left
 * is nowhere nearer to the old walls than the radius, and includes every point that is at least
 * 1.05 radii from them. */
wp_status wp_outline_erode(wp_outline *outline, double radius, const wp_build *build);

/* Moves the rings from `first_segment` on outwards by `radius` steps, with the same accuracy. They
 * must be of one layer, and may come to cross themselves. */
wp_status wp_outline_grow(wp_outline *outline, size_t first_segment, double radius);
