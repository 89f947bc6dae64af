/* The index of a grid of squares whose cost is uniform, with no links and no zones: hub labels
 * over its subgoals. */
#pragma once

#include "search/index.h"

wp_index_build wp_grid_index_build;
