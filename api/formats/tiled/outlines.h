/* Tiled's objects as rings of points. */
#pragma once

#include "formats/tiled/placing.h"

/* Start with `line_width` alone. */
typedef struct wp_tiled_pen {
    double line_width; /* that a polyline is given */
    wp_points ring;
    wp_points line;
} wp_tiled_pen;

/* Adds an object's outline, transformed by `placed`, to the pen's ring. If the ring already has an
 * outline, the two are joined by a bridge of no width, so that the ring winds around both. */
wp_status wp_tiled_draw(wp_tiled_pen *pen, const wp_tiled_object *object, const wp_affine *placed);

/* The pen's ring as a shape: a rect if it is one, or else a polygon of `ring`, which
 * is set to borrow the pen's points. */
wp_shape wp_tiled_pen_shape(const wp_tiled_pen *pen, wp_ring *ring);

void wp_tiled_pen_free(wp_tiled_pen *pen);
