/* Floods on a mesh. */
#pragma once

#include "search/flood.h"

/* A method of the space. WP_TARGET_OFF_MESH as from wp_aim_check. */
wp_status wp_mesh_flood(const wp_space *space, const wp_flood_options *options, wp_flood **flood);
