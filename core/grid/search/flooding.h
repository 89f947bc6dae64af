/* Floods of a grid: the method `flood` of its space. */
#pragma once

#include "search/floods/flood.h"

wp_status wp_grid_flood(const wp_space *space, const wp_flood_options *options, wp_flood **flood);
