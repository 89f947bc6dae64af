/* The behaviours: where an agent would go if it were alone. (Reynolds, "Steering Behaviors For
 * Autonomous Characters", 1999.) */
#pragma once

#include "crowd/crowd.h"

/* The velocity that it wants, once its neighbours are known. If it follows a path, this also
 * updates its waypoint. */
wp_point wp_choose_heading(wp_crowd *crowd, uint32_t own);
