/* A grid's edges as jumps: jump point search, for grids of uniform cost. */
#pragma once

#include "grid/search/search_graph.h"

/* The cells must be squares with no zones, and any goals just points. */
wp_status wp_grid_use_jumps(wp_grid_graph *graph, wp_arena *arena);
