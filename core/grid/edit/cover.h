/* The cells that a shape covers: those whose centres it contains. The shape is in the frame's
 * units.
 *
 * A centre on the edge of a circle or a polygon counts. A rectangle covers the centres in [x, x
 * + width) and likewise in y, and a point covers its cell. A ring contains all that it winds
 * around, in either direction. On hexes, a circle covers the cells within its radius, in steps,
 * of the cell at its centre. */
#pragma once

#include "base/build.h"
#include "geometry/shape.h"
#include "grid/windows.h"

/* A window as an area, in which cell (x, y) is [x, x + 1] by [y, y + 1]. */
wp_box wp_window_box(wp_window window);

/* The part of `window` between a box's corners, which are cut to whole numbers. */
wp_window wp_window_within(wp_window window, wp_box box);

/* A distance, in cells, within which two places differ only by rounding. */
double wp_cover_slack(const wp_frame *frame);

/* A part of `window` outside which the shape covers nothing. */
wp_window wp_cover_window(const wp_shape *shape, const wp_frame *frame, wp_window window);

/* Replaces `spans` with the cells of `window` that the shape covers. The window may reach off
 * the map. The spans are in order, none is empty, and no two touch. The budget pays for each
 * edge and for each row that an edge crosses, but not for the cells. */
wp_status wp_cover(wp_spans *spans, const wp_shape *shape, const wp_frame *frame, wp_window window,
                   size_t *budget);

/* Appends a span, unless it is empty. If it goes on from the last, the two become one. */
wp_status wp_spans_add(wp_spans *spans, wp_span span);

/* The first of the spans, which are in order, that does not lie wholly before the cell. */
size_t wp_spans_first_reaching(const wp_spans *spans, wp_cell cell);

size_t wp_spans_cell_count(const wp_spans *spans);
