/* Areas, as the segments around them.
 *
 * A point belongs to a layer if that layer's segments wind around it a positive number of times,
 * the inside being on their left. Segments may cross, overlap and cancel. Layer 0 is where one may
 * walk. Each later layer paints its terrain over the part of that which it covers. */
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

/* Adds the ring through these fixed points, less those that repeat or lie along a straight stretch.
 */
wp_status wp_outline_add_ring(wp_outline *outline, const wp_fixed_point *fixed_points, size_t count,
                              uint32_t layer);

/* Makes the fixed point a vertex of whatever passes it, by a segment of no length. */
wp_status wp_outline_pin(wp_outline *outline, wp_fixed_point fixed_point);

/* Adds a stretch with paint `own` on its left to an outline of borders: one whose layer 0 goes
 * around all that is walkable, and each later layer around the paint of the same number. */
wp_status wp_outline_add_border(wp_outline *borders, wp_fixed_point from, wp_fixed_point to,
                                uint16_t own, uint16_t other);

/* Gives an outline of borders its paints, up to this one. */
wp_status wp_outline_allow_paint(wp_outline *borders, size_t paint);

/* Adds the segments of `other` whose layers are from `first` to `last`, and takes on its paints. */
wp_status wp_outline_add_layers(wp_outline *outline, const wp_outline *other, uint32_t first,
                                uint32_t last);

/* A wp_box_of_item, whose context is an outline. */
wp_box wp_segment_box(const void *outline, size_t index);

void wp_outline_free(wp_outline *outline);
