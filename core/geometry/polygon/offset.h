/* Shrinking the walkable area by an agent's radius. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"

/* Nothing further than this many radii from a wall is lost to it. */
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

/* Appends the fixed points that join two moved walls. The first wall comes to the corner by the way
 * `arriving`, and the second turns right from that by the angle `turn`. Where the corner juts out,
 * the fixed points are those where its tangents meet. A nook, whose turn is negative, gives three:
 * the first wall's end, the corner itself, and the second wall's start. False when memory runs out.
 */
bool wp_offset_corner(wp_fixed_points *fixed_points, wp_offset offset, wp_fixed_point corner,
                      wp_fixed_point arriving, double turn);

/* Moves the walls of an outline of rings, all of layer 0, in by `radius` steps. What is left is
 * nowhere nearer to the old walls than that, and holds every point 1.05 times as far from them. */
wp_status wp_outline_erode(wp_outline *outline, double radius, const wp_build *build);

/* Moves the last rings of an outline, from this segment on, out by `radius` steps, within the same
 * bounds. They are one layer, and come to cross themselves. */
wp_status wp_outline_grow(wp_outline *outline, size_t first_segment, double radius);
