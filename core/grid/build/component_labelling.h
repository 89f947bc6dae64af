/* Finding the connected components of a grid's open cells. */
#pragma once

#include "grid/grid.h"

/* Its labels must be empty. Destroy them even after a failure. */
wp_status wp_label_cells(wp_grid *grid, const wp_cancel *cancel);
