/* Following a straight line through hexagons. It may graze a blocked one: touch its corner, or run
 * along the side that it shares with an open one. */
#pragma once

#include "grid/grid.h"

/* The space's `raycast`, where its cells are hexes. */
wp_hit wp_hexes_raycast(const wp_grid *grid, wp_point from, wp_point to);
