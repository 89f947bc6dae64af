/* Straightening a path over squares.
 *
 * A line costs its length in each cell times that cell's price, and the extra cost of each cell
 * that it enters. But a grid's step pays for all of its length at the price of the cell entered, so
 * that a path of steps pays nothing for its first cell and twice over for its half of the last. A
 * line does likewise: of its stretch in its first cell, as much as it has in its last is priced as
 * that one. So a straight run of whole steps costs the same either way, and so does a diagonal one,
 * which goes by `diagonal_cost` where the movement has such steps. */
#pragma once

#include "search/space.h"

/* A method of the space. A segment that leaves a cell that stops is not clear, unless the path has
 * been there from its start. The path has no links. */
wp_status wp_grid_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                         size_t *blocked_at, const wp_cancel *cancel);
