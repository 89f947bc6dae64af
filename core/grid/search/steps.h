/* A grid's edges as single steps between neighbouring cells. */
#pragma once

#include "grid/search/search_graph.h"

/* Every legal step, as in the textbook. */
void wp_grid_use_steps(wp_grid_graph *graph);

/* The tuned form for priced grids. Amid cells of one price it takes only the canonical steps (see
 * moves.h), so most cells are queued once instead of from each neighbour in turn. */
void wp_grid_use_canonical_steps(wp_grid_graph *graph);
