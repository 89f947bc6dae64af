/* Dividing a level into tiles that can be baked apart from one another.
 *
 * A tile is a box in plan view, with some of the ground faces that meet it. Floors that no step
 * connects within the box get a tile each, so the storeys of a tower do not cut one another up. A
 * tile is small where faces are dense, which also bounds the detail triangles of each polygon. */
#pragma once

#include "level/soup.h"

typedef struct wp_bake_tile {
    wp_fixed_point low;
    wp_fixed_point high;
    /* Among the members: first its ground, and then the other faces that may block that. */
    size_t first;
    size_t ground_count;
    size_t count;
} wp_bake_tile;

/* A zeroed one is empty. */
typedef struct wp_partition {
    WP_ARRAY(wp_bake_tile) tiles;
    wp_indices members; /* faces of the soup */
} wp_partition;

/* Free the partition even after a failure. */
wp_status wp_partition_create(wp_partition *partition, const wp_soup *soup, wp_bake_plan *plan);

void wp_partition_free(wp_partition *partition);
