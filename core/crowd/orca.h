/* Choosing a velocity that avoids walls and other agents.
 *
 * There are two kinds of half-plane. The firm ones keep this one move from touching anything where
 * it now is. Standing still obeys them all, so they are never broken and discs never come to
 * overlap. The others look ahead, and have two agents each do half of what it takes to miss the
 * other: ORCA (van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance", 2011).
 * In a dense crowd those may allow nothing, and are then eased. */
#pragma once

#include "crowd/crowd.h"

/* The velocity for an agent whose turn it is to move. */
wp_point wp_avoid_all(wp_crowd *crowd, uint32_t own);
