/* Where points are on a grid: methods of its space. */
#pragma once

#include "grid/grid.h"

wp_location wp_grid_locate(const wp_space *space, wp_position position, uint32_t component);

void wp_grid_nearest(const wp_space *space, wp_position position, uint32_t component,
                     wp_nearest *nearest);

wp_position wp_grid_secure(const wp_space *space, wp_position position);

double wp_grid_distance(const wp_space *space, wp_point a, wp_point b);

/* The point itself or, if it is a cell's centre that has been rounded, that centre. Lines between
 * centres touch the corners of walls, and would clip them otherwise. */
wp_point wp_grid_unround(const wp_grid *grid, wp_point point);
