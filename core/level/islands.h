/* Dropping the islands of a baked mesh that are no ground: those inside a solid, and those too
 * narrow to be meant, such as the top of a fence. */
#pragma once

#include "level/shells.h"
#include "navmesh/navmesh.h"

/* Replaces the mesh, to which the caller has the only reference, with one without them. The shells
 * are the soup's, by WP_FORKS_JOIN. */
wp_status wp_level_drop_islands(wp_navmesh **mesh, const wp_soup *soup, const wp_shells *shells,
                                wp_bake_plan *plan);
