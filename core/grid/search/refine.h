/* From a chain of grid nodes to a path with its length and cost. */
#pragma once

#include "grid/grid.h"
#include "search/best_first.h"

static inline bool wp_grid_smooths(const wp_grid *grid, const wp_path_options *options)
{
    return options->smooth && grid->frame.topology == WP_SQUARES;
}

/* The `refine` of a wp_grid_graph. Nodes need not be neighbours where cost is uniform: the way
 * between two is then the canonical one (see moves.h). */
wp_status wp_grid_refine(const wp_graph *base, const wp_node *chain, size_t count, wp_path *path);
