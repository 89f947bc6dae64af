/* How a mesh hangs together: its components, and the pockets that have a single way in.
 *
 * A shortest path never enters a convex polygon twice. So it goes into a part of the mesh that
 * hangs on one polygon only if its goal is in there, and game maps are full of such bays and dead
 * ends. Polygons are ranked in the order of a depth-first walk, which makes each pocket one range
 * of ranks. (Hopcroft and Tarjan, 1973.)
 *
 * An edit leaves the ranks as they are, and a new polygon takes that of one which it replaces. Only
 * an edit that joins two places can give a pocket a second way in. It notes the rank of each as a
 * breach, and a side that leads to a breach may be crossed whatever the goal. */
#pragma once

#include "mesh/mesh.h"

/* Sets each polygon's rank and component, each side's range, and the areas. */
wp_status wp_mesh_find_pockets(wp_mesh *mesh);

/* Whether a shortest path to the polygon of this rank can cross the side. Never, for a wall. */
static inline bool wp_side_leads_to(const wp_side *side, uint32_t rank)
{
    return rank - side->first_rank < side->span;
}

/* A shared piece. NULL is the empty one. */
typedef struct wp_breaches {
    size_t count;
    uint32_t ranks[]; /* in order */
} wp_breaches;

/* `breaches` is a reference, which may be replaced. */
wp_status wp_breaches_add(const wp_breaches **breaches, uint32_t rank);

bool wp_side_leads_to_breach(const wp_side *side, const wp_breaches *breaches);
