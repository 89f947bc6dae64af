/* Finding the connected components of a grid's open cells. */
#pragma once

#include "grid/grid.h"

/* The grid's components must be empty. Destroy them even after a failure. */
wp_status wp_grid_find_components(wp_grid *grid, const wp_cancel *cancel);
