/* How a mesh hangs together: its components, and the dead ends that have a single way in.
 *
 * A shortest path never enters a convex polygon twice. So it goes into a part of the mesh that
 * hangs on one polygon only if its goal is in there, and game maps are full of such bays and dead
 * ends. Polygons are ranked in the order of a depth-first walk, which makes each dead end one range
 * of ranks. (Hopcroft and Tarjan, 1973.) */
#pragma once

#include "navmesh/navmesh.h"

/* Sets each polygon's rank and component, each side's range, and the areas. */
wp_status wp_navmesh_find_dead_ends(wp_navmesh *mesh);

/* Whether a shortest path to the polygon of this rank can cross the side. Never, for a wall. */
static inline bool wp_half_edge_leads_to(const wp_half_edge *half_edge, uint32_t rank)
{
    return rank - half_edge->first_rank < half_edge->span;
}

/* Where edits have opened the dead ends of a mesh.
 *
 * An edit leaves the ranks as they are, and a new polygon takes that of one which it replaces. Only
 * an edit that joins two places can give a dead end a second way in. It notes the rank of each as a
 * breach, and a side that leads to a breach may be crossed whatever the goal. */
typedef struct wp_dead_end_overrides {
    size_t count;
    uint32_t ranks[]; /* in order */
} wp_dead_end_overrides;

/* `dead_end_overrides` is a reference, which may be replaced. */
wp_status wp_dead_end_overrides_add(const wp_dead_end_overrides **dead_end_overrides,
                                    uint32_t rank);

bool wp_half_edge_leads_to_dead_end_override(const wp_half_edge *half_edge,
                                             const wp_dead_end_overrides *dead_end_overrides);
