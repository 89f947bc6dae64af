/* Floods on a mesh. */
#pragma once

#include "search/floods/flood.h"

/* A method of the space. WP_TARGET_OFF_MESH as from wp_goal_region_check. */
wp_status wp_navmesh_flood(const wp_space *space, const wp_flood_options *options,
                           wp_flood **flood);
