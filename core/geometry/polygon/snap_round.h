/* Snap rounding: cuts crossing segments into pieces that meet only at their ends, on the
 * lattice. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"

typedef struct wp_piece {
    uint32_t from; /* an index into the fixed points */
    uint32_t to;
    uint32_t layer;
} wp_piece;

typedef struct wp_pieces {
    wp_fixed_points fixed_points; /* each once */
    WP_ARRAY(wp_piece) pieces;
} wp_pieces;

/* `result` starts zeroed, and is the caller's to free even after a failure. */
wp_status wp_snap_round(const wp_outline *outline, const wp_build *build, wp_pieces *result);

/* Whether a segment passes through a point's pixel, and so would be bent to it if it were hot. */
bool wp_segment_passes(wp_fixed_point from, wp_fixed_point to, wp_fixed_point point);
