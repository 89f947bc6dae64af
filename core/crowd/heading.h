/* Steering behaviours: the velocity that an agent would prefer if it were alone. (Reynolds,
 * "Steering Behaviors For Autonomous Characters", 1999.) */
#pragma once

#include "crowd/crowd.h"

/* Returns an agent's preferred velocity. Its neighbours must have been found. If it follows a path,
 * this also updates its waypoint. */
wp_point wp_choose_heading(wp_crowd *crowd, uint32_t self);
