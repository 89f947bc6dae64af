/* Joining the polygons of a ready mesh that is being made. */
#pragma once

#include "navmesh/navmesh.h"

/* Whether two sides with the same vertices may be joined. */
typedef bool wp_may_join(const void *context, uint32_t side, uint32_t other);

/* Joins the sides that have the same vertices and run opposite ways. `may_join` may be NULL. */
wp_status wp_navmesh_join_half_edges(wp_navmesh *mesh, wp_may_join *may_join, const void *context);

/* Sets `closed` to the mesh with its seams closed (see seams.h), or to NULL if it has none. Each
 * polygon keeps the origin of the one that it was made from. `heights` has one for each vertex, or
 * none, and gains those of any new vertices. */
wp_status wp_navmesh_close_seams(wp_navmesh **closed, const wp_navmesh *mesh, wp_heights *heights,
                                 double agent_height);
