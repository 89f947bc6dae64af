/* Distance fields and movement ranges on a mesh. */
#pragma once

#include "search/floods/flood.h"

/* The `flood` method of a mesh. It fails with WP_TARGET_OFF_MESH as wp_goal_region_check does. */
wp_status wp_navmesh_flood(const wp_space *space, const wp_flood_options *options,
                           wp_flood **flood);
