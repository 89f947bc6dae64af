/* The connected component of each open cell, so that "no path" needs no search. */
#pragma once

#include "grid/bit_rows.h"

/* Tiles of uint32_t. What a blocked cell holds means nothing. */
typedef wp_blocks wp_labels;

/* Cells that touch only at a corner are joined if `across_corners`. Destroy `labels` with
 * wp_blocks_destroy, even after a failure. */
wp_status wp_labels_create(wp_labels *labels, const wp_layout *layout, const wp_bit_rows *rows,
                           bool across_corners, const wp_cancel *cancel);

static inline uint32_t wp_labels_at(const wp_labels *labels, uint32_t index)
{
    return ((const uint32_t *)labels->at[index / WP_TILE_CELLS])[index % WP_TILE_CELLS];
}
