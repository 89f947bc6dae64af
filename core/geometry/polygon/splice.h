/* One outline outside a box, and another inside it. */
#pragma once

#include "geometry/polygon/outline.h"

/* A box a little larger than this one, in steps, whose edges pass no fixed point and are unlikely
 * to pass near a vertex. */
wp_box wp_splice_frame(wp_box box);

/* Sets `result`, which is empty, from two outlines of borders that agree near the edges of the
 * frame but for rounding. WP_GEOMETRY_FAILED if they do not. */
wp_status wp_outline_splice(wp_outline *result, const wp_outline *outer, const wp_outline *inner,
                            const wp_box *frame);
