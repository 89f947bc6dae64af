/* ALT, the index of any grid and above all of priced ones: A* with a heuristic from landmarks.
 *
 * If the cost from each cell to some landmark is known, the triangle inequality bounds the cost
 * between any two cells, walls and prices included. (Goldberg and Harrelson, 2005.) The index has
 * as many landmarks as the budget allows. Its bounds also hold on a stricter space, which it
 * searches directly. A grid with zones can be such a space, but has no index of its own. */
#pragma once

#include "search/index.h"

wp_index_build wp_landmark_index_build;
