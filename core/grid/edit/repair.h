/* Bringing a grid that is still being made up to date with its cells. */
#pragma once

#include "grid/grid.h"

/* `grid` has its new cells, and shares all else with `old`. */
wp_status wp_grid_mend(wp_grid *grid, const wp_grid *old, const bool *open,
                       const wp_cancel *cancel);

/* Replaces its labels with exact ones. */
wp_status wp_grid_label_afresh(wp_grid *grid, const wp_cancel *cancel);
