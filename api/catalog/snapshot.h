/* One version of a map with all that the API keeps beside it.
 *
 * A job holds a reference for as long as it runs, so it finishes on the version that it began
 * with. Derived spaces are cached here, not under an id and version, so a map that is deleted and
 * made again can never meet those of its namesake, and a fork, which is one more reference, has
 * them all. */
#pragma once

#include "base/containers/list.h"
#include "map/monotone_diff.h"
#include "map/spaces/space_key.h"
#include "json/json.h"

/* A small JSON value that versions have in common. A reference-counted object. */
typedef struct wp_document {
    wp_arena arena;
    json_t *json;
} wp_document;

typedef struct wp_snapshot wp_snapshot;

/* A reference-counted object. */
struct wp_snapshot {
    /* Any thread, once published. */
    const wp_map *map;
    wp_prices prices; /* the map's own */
    const wp_document *profiles;
    const wp_document *notes; /* the summary's `import` and `warnings`, as the upload left them */
    wp_space_key default_space_key;
    wp_writer facts; /* the members of the summary that never change */
    /* See exportable.h. */
    size_t faces_bytes;              /* the most that a mesh's faces take in an export */
    atomic_size_t export_room_bytes; /* by which an export may grow; any thread may find out */

    /* The loop alone, once published. */
    wp_list_node spaces; /* see spaces.h */
    wp_list_node floods; /* see floods.h */
    /* The snapshot that this one is some edits of; NULL if it is such a root itself. A root is
     * what the store has as a base, and where the spaces are built that its descendants share. */
    wp_snapshot *origin;
    size_t shape_count; /* of those edits */
    uint64_t base_key;  /* of a root; 0 until it needs one */
    size_t base_bytes;  /* 0 unless the store is thought to have it */

    /* See indexing.h. */
    const struct wp_indexes *indexes; /* of a root */
    bool may_be_indexed;              /* it is worth it, and has not been tried in vain */
    uint64_t used_ns;                 /* of a root: by any of its descendants */
    bool wants_own_index;
    bool is_forked;
    bool has_monotone_diff;
    wp_monotone_diff monotone_diff; /* from its origin */
};

/* NULL, with the problem set, on failure. */
const wp_document *wp_document_parse(const wp_writer *text, wp_problem *problem);

/* A root with no map yet. NULL when memory runs out. */
wp_snapshot *wp_snapshot_create(void);

/* The start of the version after `parent`: all but the map. On the loop. */
wp_snapshot *wp_snapshot_branch(wp_snapshot *parent);

/* Takes over `map`. */
void wp_snapshot_set_map(wp_snapshot *snapshot, const wp_map *map);

static inline wp_snapshot *wp_snapshot_root(wp_snapshot *snapshot)
{
    return snapshot->origin ? snapshot->origin : snapshot;
}

/* On the loop. */
void wp_snapshot_make_root(wp_snapshot *snapshot);

/* NULL if it has none yet. */
static inline json_t *wp_snapshot_profiles(const wp_snapshot *snapshot)
{
    return snapshot->profiles ? snapshot->profiles->json : NULL;
}

/* Both accept NULL, on any thread. */
static inline wp_snapshot *wp_snapshot_retain(wp_snapshot *snapshot)
{
    return wp_ref_retain(snapshot);
}

static inline void wp_snapshot_release(wp_snapshot *snapshot)
{
    wp_ref_release(snapshot);
}

/* With its spaces. What is `edited` is what it does not share with its origin. */
wp_footprint wp_snapshot_footprint(const wp_snapshot *snapshot);

/* Whether work on all of its map, or freeing it, would keep a thread for long. */
bool wp_snapshot_is_large(const wp_snapshot *snapshot);
