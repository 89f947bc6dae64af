/* The cells that a shape covers: those whose centres it contains. It is in the frame's units.
 *
 * A centre on the edge of a circle or a polygon counts. A rectangle has those in [x, x + width) and
 * likewise in y, and a point has its cell. A ring holds all that it winds around, either way.
 * On hexes a circle has the cells within its radius, in steps, of the one at its centre. */
#pragma once

#include "base/build.h"
#include "geometry/shape.h"
#include "grid/windows.h"

/* As an area, in which cell (x, y) is [x, x + 1] by [y, y + 1]. */
wp_box wp_window_box(wp_window window);

/* The other way: the part of `window` between a box's corners, which are cut to whole numbers. */
wp_window wp_window_within(wp_window window, wp_box box);

/* In cells: places that are no further apart than this differ only by rounding. */
double wp_cover_slack(const wp_frame *frame);

/* A part of `window` outside which the shape covers nothing. */
wp_window wp_cover_window(const wp_shape *shape, const wp_frame *frame, wp_window window);

/* Replaces `spans` with what the shape covers of `window`, which may reach off the map: in order,
 * none empty and no two that touch. It pays for each edge, and for each row that an edge crosses.
 * Whoever visits the cells pays for those. */
wp_status wp_cover(wp_spans *spans, const wp_shape *shape, const wp_frame *frame, wp_window window,
                   size_t *budget);

/* Appends a span, unless it is empty. If it goes on from the last, the two become one. */
wp_status wp_spans_add(wp_spans *spans, wp_span span);

/* The first of the spans, which are in order, that does not lie wholly before the cell. */
size_t wp_spans_first_reaching(const wp_spans *spans, wp_cell cell);

size_t wp_spans_cell_count(const wp_spans *spans);
