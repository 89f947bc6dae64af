/* Where edits have opened the dead ends of a mesh.
 *
 * An edit leaves the ranks as they are, and a new polygon takes that of one which it replaces. Only
 * an edit that joins two places can give a dead end a second way in. It notes the rank of each as a
 * breach, and a side that leads to a breach may be crossed whatever the goal. */
#pragma once

#include "navmesh/dead_ends.h"

/* A reference-counted object. NULL is the empty one. */
typedef struct wp_dead_end_overrides {
    size_t count;
    uint32_t ranks[]; /* in order */
} wp_dead_end_overrides;

/* `dead_end_overrides` is a reference, which may be replaced. */
wp_status wp_dead_end_overrides_add(const wp_dead_end_overrides **dead_end_overrides,
                                    uint32_t rank);

bool wp_half_edge_leads_to_dead_end_override(const wp_half_edge *half_edge,
                                             const wp_dead_end_overrides *dead_end_overrides);
