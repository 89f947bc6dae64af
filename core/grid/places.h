/* Where points are on a grid: the methods `locate`, `nearest` and `distance` of its space. */
#pragma once

#include "grid/grid.h"

wp_location wp_grid_locate(const wp_space *space, wp_point point, uint32_t component);

void wp_grid_nearest(const wp_space *space, wp_point point, uint32_t component,
                     wp_nearest *nearest);

double wp_grid_distance(const wp_space *space, wp_point a, wp_point b);
