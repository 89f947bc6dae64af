/* The index of any grid, priced ones above all: A* with an estimate from landmarks.
 *
 * If the cost from each cell to some landmark is known, the triangle inequality bounds the cost
 * between any two, walls and prices included. (Goldberg and Harrelson, 2005.) It has as many
 * landmarks as the budget allows, and searches a stricter space directly. A grid
 * with zones can be such a space, but has no index of its own. */
#pragma once

#include "search/index.h"

wp_index_build wp_landmark_index_build;
