/* The cache of spaces derived from one snapshot.
 *
 * Those of the map's profiles are built before it is published. Others are built on first use, once
 * however many queries wait, and only the most recently used few are kept. A version inherits the
 * spaces of the one before as repair sources, and repairs each when it is needed. One that has no
 * repair source has its origin build the space, so that all the forks of a map share that work. */
#pragma once

#include "catalog/snapshot.h"
#include "jobs/continuation.h"
#include "search/links/offmesh_links.h"

/* A space, and the map's links as they lie on it. Both are references, or NULL. */
typedef struct wp_linked_space {
    wp_space *space;
    const wp_offmesh_links *offmesh_links;
} wp_linked_space;

static inline void wp_linked_space_release(wp_linked_space *linked_space)
{
    wp_space_release(linked_space->space);
    wp_ref_release(linked_space->offmesh_links);
    *linked_space = (wp_linked_space){0};
}

/* How a snapshot that is not yet published gets its profiles' spaces. */
typedef struct wp_preparation {
    wp_build build;
    wp_duration patience; /* what would take longer fails with WP_OVER_BUDGET instead */
    bool defers;          /* a space that is made from a mesh is left until a query needs it */
} wp_preparation;

/* Makes a profile's space, and any that it is made from, on this thread. */
wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_space_key *space_key,
                            const wp_preparation *how);

/* The rest are for the loop, once the snapshot is published. */

wp_status wp_spaces_inherit(wp_snapshot *snapshot, wp_snapshot *parent);

/* Sets `linked_space`, which is empty if the space is not ready. Fails if it cannot be built. */
wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_space_key *space_key, uint64_t now_ns,
                         wp_linked_space *linked_space);

/* Has the space built (or first one that it comes from), unless that is under way, and parks
 * the continuation until that is over. A build goes on when those who wait give up, so that they
 * can come back for it: see demand.h. */
wp_status wp_spaces_await(wp_snapshot *snapshot, const wp_space_key *space_key,
                          wp_continuation *continuation, wp_stage *next);

/* The space key of a profile's space that an edit would repair, and that has been dropped; or NULL.
 */
const wp_space_key *wp_spaces_find_dropped(const wp_snapshot *snapshot);

/* Drops the spaces that were last used before then. */
void wp_spaces_drop(wp_snapshot *snapshot, uint64_t before_ns);

/* Drops the least used of those that no profile needs. */
void wp_spaces_keep_at_most(wp_snapshot *snapshot, size_t count);

wp_footprint wp_spaces_footprint(const wp_snapshot *snapshot);

/* For the snapshot's own end. */
void wp_spaces_free(wp_snapshot *snapshot);
