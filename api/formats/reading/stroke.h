/* Giving a line a width, so that it is a wall. Lengths are in pixels, or in some other unit in
 * which the width is not much under 1. */
#pragma once

#include "base/status.h"
#include "geometry/point.h"

/* Takes (x, y) to `origin` + x * `across` + y * `down`. */
typedef struct wp_affine {
    wp_point across;
    wp_point down;
    wp_point origin;
} wp_affine;

static inline wp_point wp_affine_apply(const wp_affine *affine, wp_point point)
{
    return (wp_point){affine->origin.x + point.x * affine->across.x + point.y * affine->down.x,
                      affine->origin.y + point.x * affine->across.y + point.y * affine->down.y};
}

/* Adds a point, rounded to a millionth so that shapes which meet in an editor meet here, unless it
 * repeats the last. False when memory runs out. */
bool wp_stroke_add_point(wp_points *points, wp_point point);

/* Adds the outline of `line`, which has two points or more, to `ring`. It reverses the line. */
wp_status wp_stroke_line(wp_points *ring, wp_points *line, double width);
