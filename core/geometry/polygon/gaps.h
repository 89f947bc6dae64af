/* A world has one boundary. If its ground is several shapes, the boundary is the box around them,
 * and the gaps between them become obstacles. */
#pragma once

#include "base/build.h"
#include "base/containers/arena.h"
#include "geometry/shape.h"

/* Appends polygons, in `arena`, for the part of `bounds` that no shape covers. Sets each shape's
 * wp_flaw bits in `flaws`. */
wp_status wp_find_gaps(const wp_shapes *shapes, wp_box bounds, const wp_build *build,
                       wp_arena *arena, wp_shapes *gaps, uint8_t *flaws);
