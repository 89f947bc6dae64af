/* Random points, uniform over a grid's open cells. */
#pragma once

#include "search/space.h"

/* A method of the space. In a frame that is in cells they are whole cells, and otherwise anywhere
 * in them. Whole cells and hexes are within the disc if it covers them: see cover.h. */
wp_status wp_grid_sample(const wp_space *space, const wp_sampling *sampling, wp_positions *points);
