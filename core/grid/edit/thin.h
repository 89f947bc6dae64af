/* The cells that a shape blocks: those that it covers, and those that its thin parts run through.
 *
 * A part is thin where it cuts a step between two centres that the shape does not cover, unless the
 * step only clips a corner. A shape that covers no centre is thin all over. */
#pragma once

#include "grid/edit/cover.h"

/* False if the shape is sure to block just what it covers. */
bool wp_may_be_thin(const wp_shape *shape, const wp_frame *frame);

/* As wp_cover_window and wp_cover, with the cells of the thin parts. */
wp_window wp_cover_solid_window(const wp_shape *shape, const wp_frame *frame, wp_window window);
wp_status wp_cover_solid(wp_spans *spans, const wp_shape *shape, const wp_frame *frame,
                         wp_window window, size_t *budget);
