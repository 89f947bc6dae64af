/* A snapshot is one version of a map, with its artifacts and all else that is kept beside it.
 *
 * A request holds a reference for as long as it runs, so it finishes on the version that it began
 * with. A snapshot is either a root, or some edits of a root, which is then its origin. A root is
 * what the store has as a base, and where the artifacts are built that its descendants share. */
#pragma once

#include "engine/artifacts/cache.h"
#include "engine/base/buffer.h"
#include "map/monotone_diff.h"
#include "map/spaces/space_key.h"

/* A reference-counted object that versions share. The engine never looks inside one. */
typedef struct wp_document wp_document;

/* A reference-counted object. */
struct wp_snapshot {
    /* Any thread, once the snapshot is published. */
    const wp_map *map;
    wp_prices prices; /* of the map's terrains, before any query changes them */
    wp_space_key default_space_key;
    const wp_document *profiles;
    const wp_document *notes; /* the summary's `import` and `warnings`, as the upload left them */
    wp_writer facts;          /* the text of the summary's members that never change */
    /* See exportable.h. */
    size_t faces_bytes;              /* the most that a mesh's faces take in an export */
    atomic_size_t export_room_bytes; /* by which an export may grow; any thread may set it */

    /* The loop alone, once the snapshot is published. */
    wp_list_node artifacts[WP_ARTIFACT_KIND_COUNT];
    wp_snapshot *origin; /* a reference; NULL for a root */
    size_t shape_count;  /* in the edits since the origin */
    uint64_t base_key;   /* of a root in the store; 0 until it needs one */
    size_t base_bytes;   /* 0 unless the store is thought to have this root */
    uint64_t used_ns;    /* when a root, or any of its descendants, was last used */

    /* See indexing.h. */
    bool may_be_indexed;  /* the map is worth indexing, and that has not been tried in vain */
    bool wants_own_index; /* a client has asked for one, even if the map is a fork */
    bool is_forked;       /* a fork relies on the index of this root */
    bool has_monotone_diff;
    wp_monotone_diff monotone_diff; /* from the origin's map */
};

/* A root with no map yet. NULL when memory runs out. */
wp_snapshot *wp_snapshot_create(void);

/* The version after `parent`, with no map yet. NULL when memory runs out. On the loop. */
wp_snapshot *wp_snapshot_branch(wp_snapshot *parent);

/* Takes over the reference to `map`. */
void wp_snapshot_set_map(wp_snapshot *snapshot, const wp_map *map);

static inline wp_snapshot *wp_snapshot_root(wp_snapshot *snapshot)
{
    return snapshot->origin ? snapshot->origin : snapshot;
}

/* On the loop. */
void wp_snapshot_make_root(wp_snapshot *snapshot);

/* Both accept NULL, on any thread. */
static inline wp_snapshot *wp_snapshot_retain(wp_snapshot *snapshot)
{
    return wp_ref_retain(snapshot);
}

static inline void wp_snapshot_release(wp_snapshot *snapshot)
{
    wp_ref_release(snapshot);
}

/* The memory of the map, its spaces and its indexes. The `edited` part is what the snapshot does
 * not share with its origin or its forks. */
wp_footprint wp_snapshot_footprint(const wp_snapshot *snapshot);

/* Whether work on all of its map, or freeing it, would keep a thread for long. */
bool wp_snapshot_is_large(const wp_snapshot *snapshot);
