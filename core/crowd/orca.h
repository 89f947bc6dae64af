/* Collision avoidance by ORCA (van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision
 * Avoidance", 2011).
 *
 * Two kinds of half-plane constrain a velocity. The hard ones keep this one move from touching any
 * wall or agent where it now is. Standing still obeys them all, so they are never broken and discs
 * never come to overlap. The soft ones are ORCA's: they look ahead, and have each of two agents do
 * half of what it takes to miss the other. In a dense crowd the soft planes may allow nothing, and
 * are then relaxed. */
#pragma once

#include "crowd/crowd.h"

/* The velocity for an agent whose turn it is to move. */
wp_point wp_avoid_all(wp_crowd *crowd, uint32_t self);
