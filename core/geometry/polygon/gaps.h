/* A world has one boundary. One whose ground is several shapes is the box around them, with the
 * gaps between them as obstacles. */
#pragma once

#include "base/build.h"
#include "base/containers/arena.h"
#include "geometry/shape.h"

/* Appends polygons, in `arena`, for what `shapes` leave of `bounds`. Sets each shape's wp_flaw bits
 * in `flaws`. */
wp_status wp_find_gaps(const wp_shapes *shapes, wp_box bounds, const wp_build *build,
                       wp_arena *arena, wp_shapes *gaps, uint8_t *flaws);
