/* Laying a query's shapes over a grid that is still being made. */
#pragma once

#include "grid/query/escape.h"

/* `grid` shares everything with `old`. It keeps what it changes in its `overlay`. */
wp_status wp_grid_overlay(wp_grid *grid, const wp_grid *old, const wp_query_overlay *overlay);

/* Likewise, but opens cells of `old` that an overlay has blocked. */
wp_status wp_grid_open_cells(wp_grid *grid, const wp_grid *old, const wp_cell_list *cells);
