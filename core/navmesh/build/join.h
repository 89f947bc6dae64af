/* Joins the polygons of a mesh that is being imported. */
#pragma once

#include "navmesh/navmesh.h"

/* Whether two edges with the same vertices may be joined. */
typedef bool wp_may_join(const void *context, uint32_t half_edge, uint32_t other);

/* Joins the edges that have the same vertices and run opposite ways. `may_join` may be NULL. */
wp_status wp_navmesh_join_half_edges(wp_navmesh *mesh, wp_may_join *may_join, const void *context);

/* Sets `closed` to a copy of the mesh with its seams closed (see seams.h), or to NULL if it has no
 * seams. Each polygon keeps the origin of the one that it was made from. `heights` has a height for
 * each vertex or is empty, and gains the heights of any new vertices. */
wp_status wp_navmesh_close_seams(wp_navmesh **closed, const wp_navmesh *mesh, wp_heights *heights,
                                 double agent_height);
