/* Finds a mesh's connected components and its dead ends, which are the parts with a single
 * entrance.
 *
 * A shortest path never enters a convex polygon twice. So it enters a part of the mesh that hangs
 * on one polygon only if its goal is in that part, and game maps are full of such bays. Polygons
 * are numbered in the order of a depth-first search, which makes each dead end one range of
 * numbers. (Hopcroft and Tarjan, 1973.) */
#pragma once

#include "navmesh/navmesh.h"

/* Sets each polygon's DFS order and component, each half-edge's range of DFS orders, and the
 * areas. */
wp_status wp_navmesh_find_dead_ends(wp_navmesh *mesh);

/* Whether a shortest path to the polygon with this DFS order can cross the half-edge. It is false
 * for a wall. */
static inline bool wp_half_edge_leads_to(const wp_half_edge *half_edge, uint32_t dfs_order)
{
    return dfs_order - half_edge->first_dfs_order < half_edge->span;
}

/* An edit may open a dead end. It does not renumber the polygons: a new polygon takes the DFS order
 * of one that it replaces. Only an edit that joins two areas can give a dead end a second entrance.
 * Such an edit notes the DFS order of both areas as overrides, and a search may cross a half-edge
 * that leads to an override, whatever its goal is. */
typedef struct wp_dead_end_overrides {
    size_t count;
    uint32_t dfs_orders[]; /* in order */
} wp_dead_end_overrides;

/* Adds an override. It may replace the reference, since the object never changes. */
wp_status wp_dead_end_overrides_add(const wp_dead_end_overrides **overrides, uint32_t dfs_order);

bool wp_half_edge_leads_to_dead_end_override(const wp_half_edge *half_edge,
                                             const wp_dead_end_overrides *overrides);
