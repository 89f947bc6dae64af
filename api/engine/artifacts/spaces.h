/* Spaces as artifacts: the grids, meshes and networks that queries search.
 *
 * The spaces of a map's profiles are built before it is published, and are pinned. Others are built
 * on first use, and only the most recently used few are kept. A version inherits the spaces of the
 * one before as repair sources, and repairs each when it is needed. A version that has no repair
 * source has its origin build the space, so that all the forks of a map share that work. */
#pragma once

#include "engine/catalog/snapshot.h"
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
    wp_duration patience; /* a build that would take longer fails with WP_OVER_BUDGET instead */
    bool defers;          /* a space that is made from a mesh is left until a query needs it */
} wp_preparation;

/* Builds a profile's space, and any space that it is made from, on this thread. */
wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_space_key *space_key,
                            const wp_preparation *how);

/* The functions below are for the loop, once the snapshot is published. */

/* Sets `linked_space`, which is empty if the space is not ready. Fails if it cannot be built. */
wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_space_key *space_key, uint64_t now_ns,
                         wp_linked_space *linked_space);

/* Parks the requester on the next build that leads to a space which is not ready, and begins that
 * build unless it is under way. It may be of a space that this one is made or repaired from, so the
 * requester must look again when it is woken. */
wp_status wp_spaces_await(wp_cache *cache, wp_snapshot *snapshot, const wp_space_key *space_key,
                          const wp_requester *requester);

/* The key of a profile's space that an edit would repair, but that has been evicted; or NULL. */
const wp_space_key *wp_spaces_find_dropped(const wp_snapshot *snapshot);
