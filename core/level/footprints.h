/* A tile in plan view: where each of its ground faces lies, and where other faces leave no room
 * to stand on it. */
#pragma once

#include "geometry/polygon/outline.h"
#include "level/partition.h"

/* A zeroed one is empty. Faces are numbered within the tile, the ground first. */
typedef struct wp_footprints {
    WP_ARRAY(wp_face) faces;
    /* Layer 0 is the tile's box, and each ground face has two more layers. Besides, it has a
     * segment wherever one ground face comes up through another. */
    wp_outline outline;
    /* Ground faces that touch or overlap in plan view at different heights, and so cannot be in one
     * sheet. The list is sorted, and has each pair both ways round. */
    wp_keyed_list conflicts;
} wp_footprints;

static inline uint32_t wp_ground_layer(size_t face)
{
    return (uint32_t)(2 * face + 2);
}

static inline uint32_t wp_blocked_layer(size_t face)
{
    return wp_ground_layer(face) + 1;
}

/* Free the footprints even after a failure. */
wp_status wp_footprints_draw(wp_footprints *footprints, const wp_soup *soup,
                             const wp_partition *partition, size_t tile, wp_bake_plan *plan);

void wp_footprints_free(wp_footprints *footprints);
