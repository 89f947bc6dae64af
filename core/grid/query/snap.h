/* Moving a point to a cell where the agent may stand without taking it through a wall. */
#pragma once

#include "grid/grid.h"

/* A method of the space. */
bool wp_grid_keep_in_sight(const wp_space *space, wp_position position, double distance,
                           wp_location *location);
