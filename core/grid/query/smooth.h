/* Straightening a path over squares, by string pulling.
 *
 * A line costs its length in each cell times that cell's price, plus the extra cost of each cell
 * that it enters. But a grid's step pays for its whole length at the price of the cell that it
 * enters, so a path of steps pays nothing for its first cell and double for its half of the
 * last. A line is priced likewise: as much of its length in the first cell as it has in the last
 * is charged at the last cell's price. So a straight run of whole steps costs the same as a line
 * or as steps. So does a diagonal run, which is priced by `diagonal_cost` where the movement has
 * diagonal steps. */
#pragma once

#include "search/space.h"

/* A method of the space. A segment that leaves a cell in a stopping zone is not clear, unless
 * the path has been in that cell since its start. The path has no links. */
wp_status wp_grid_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                         size_t *blocked_at, const wp_cancel *cancel);
