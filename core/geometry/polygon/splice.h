/* Splices two outlines: the result is one of them outside a box, and the other inside it. */
#pragma once

#include "geometry/polygon/outline.h"

/* Returns a slightly larger box, in steps, whose edges pass through no lattice point and are
 * unlikely to pass near a vertex. */
wp_box wp_splice_frame(wp_box box);

/* Sets `result`, which must be empty, from two outlines of borders. They must agree, apart from
 * rounding, near the edges of the frame, or it returns WP_GEOMETRY_FAILED. */
wp_status wp_outline_splice(wp_outline *result, const wp_outline *outer, const wp_outline *inner,
                            const wp_box *frame);
