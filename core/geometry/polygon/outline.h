/* An outline describes areas by the segments around them.
 *
 * A point belongs to a layer if its winding number in that layer's segments is positive; the inside
 * is on a segment's left. Segments may cross, overlap and cancel. Layer 0 is the walkable area.
 * Each later layer has a paint, which is a terrain, and paints the part of the walkable area that
 * it covers. */
#pragma once

#include "base/status.h"
#include "geometry/lattice.h"

/* The paint of ground that cannot be walked on. */
enum {
    WP_NO_PAINT = UINT16_MAX
};

typedef struct wp_segment {
    wp_fixed_point from;
    wp_fixed_point to;
    uint32_t layer;
    bool ends_ring; /* in an outline of rings, the next segment starts another */
} wp_segment;

/* A zeroed outline is empty. Every coordinate is within 2^40 of 0. */
typedef struct wp_outline {
    WP_ARRAY(wp_segment) segments;
    WP_ARRAY(uint16_t) paints; /* of each layer */
} wp_outline;

/* Adds the ring through these points, leaving out repeated and collinear ones. */
wp_status wp_outline_add_ring(wp_outline *outline, const wp_fixed_point *points, size_t count,
                              uint32_t layer);

/* Adds a segment of no length, which makes the point a vertex of any segment that passes it. */
wp_status wp_outline_pin(wp_outline *outline, wp_fixed_point point);

/* Adds an edge, with paint `left` on its left and `right` on its right, to an outline of borders.
 * In such an outline, layer 0 goes around all that is walkable, and each later layer goes around
 * the paint of the same number. */
wp_status wp_outline_add_border(wp_outline *borders, wp_fixed_point from, wp_fixed_point to,
                                uint16_t left, uint16_t right);

/* Gives an outline of borders a layer for every paint up to this one. */
wp_status wp_outline_allow_paint(wp_outline *borders, size_t paint);

/* Adds the segments of `other` whose layers are from `first` to `last`, and copies its paints. */
wp_status wp_outline_add_layers(wp_outline *outline, const wp_outline *other, uint32_t first,
                                uint32_t last);

/* A wp_box_of_item, whose context is an outline. */
wp_box wp_segment_box(const void *outline, size_t index);

void wp_outline_free(wp_outline *outline);
