/* The way out for an agent on a grid that stands in what it avoids. */
#pragma once

#include "grid/grid.h"

typedef WP_ARRAY(wp_cell) wp_cell_list;

/* Appends the cells that must be opened in `overlaid` for the nearest ways out of `from`, where the
 * agent may stand on `whole`. Some may come more than once. */
wp_status wp_grid_find_escapes(wp_cell_list *cells, const wp_grid *whole, const wp_grid *overlaid,
                               wp_cell from, wp_diagonal rule, size_t *budget);
