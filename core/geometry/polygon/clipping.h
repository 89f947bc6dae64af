/* Repairing and merging users' shapes. This is the one place that uses GEOS. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"
#include "geometry/shape.h"

/* What was wrong with a shape, as bits. */
typedef enum wp_flaw {
    WP_FLAW_REPEATS = 1, /* the same point twice in a row */
    WP_FLAW_CROSSES = 2, /* it crosses or touches itself; all that it encloses counts */
    WP_FLAW_NO_AREA = 4, /* dropped */
    WP_FLAW_OUTSIDE = 8, /* dropped */
} wp_flaw;

typedef enum wp_shape_role {
    WP_ROLE_BOUNDARY,
    WP_ROLE_OBSTACLE, /* taken away from its layer */
    WP_ROLE_REGION,
    /* The part of the bounds that no shape covers. Each piece's outer ring comes before its
     * holes. */
    WP_ROLE_GAPS,
} wp_shape_role;

typedef struct wp_clipping {
    const wp_lattice *lattice;
    wp_box bounds; /* what lies outside is cut off */
    const wp_build *build;
    wp_outline *outline;
    /* If not NULL, the outline needs to be right only within this box, which is in steps. */
    const wp_box *window;
} wp_clipping;

/* Adds the rings around these shapes to the outline, and sets each one's `flaws` unless that is
 * NULL. Boundaries and obstacles go in layer 0, and are merged where they meet unless that would
 * take long. Each region becomes a new layer. */
wp_status wp_clip_shapes(const wp_clipping *clipping, const wp_shape *shapes, size_t count,
                         wp_shape_role role, uint8_t *flaws);
