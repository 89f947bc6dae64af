/* Finding the connected components of a grid's open cells. */
#pragma once

#include "grid/bit_rows.h"
#include "search/labels.h"

/* Cells that touch only at a corner are joined if `across_corners`. Destroy `labels` even after a
 * failure. */
wp_status wp_label_cells(wp_labels *labels, const wp_layout *layout, const wp_bit_rows *rows,
                         bool across_corners, const wp_cancel *cancel);
