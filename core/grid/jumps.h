/* A grid's edges as jumps: jump point search, for grids of uniform cost. */
#pragma once

#include "grid/graph.h"

void wp_grid_use_jumps(wp_grid_graph *graph);
