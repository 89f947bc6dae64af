/* Repairing a new grid's bit rows and components after its cells have been edited. */
#pragma once

#include "grid/grid.h"

/* `grid` has its new cells, and shares everything else with `old`. */
wp_status wp_grid_repair_in_place(wp_grid *grid, const wp_grid *old, const bool *open,
                                  const wp_cancel *cancel);

/* Replaces the grid's components with exact ones. */
wp_status wp_grid_rebuild_components(wp_grid *grid, const wp_cancel *cancel);

/* Whether a repair would take a few tens of microseconds at most, provided that the old grid does
 * not need compaction. */
bool wp_grid_repair_is_brief(const wp_cells *before, const wp_cells *after, int32_t size);

/* Whether the grid's next repair will rebuild its components, as it must after a thousand merges.
 */
bool wp_grid_needs_compaction(const wp_space *space);

/* For assertions. It checks, around the cells that differ from `old`, that rows and columns agree
 * and that open neighbours are in one component. It looks at a few thousand cells at most. */
bool wp_grid_repair_is_valid(const wp_grid *grid, const wp_grid *old);
