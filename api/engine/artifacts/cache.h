/* The cache of artifacts: what is derived from one version of a map, and is too dear to derive for
 * each query. Spaces, distance fields and indexes are its kinds.
 *
 *                  wp_artifact_build                    the result is kept
 *     ABSENT  ------------------------->  BUILDING  ------------------------->  BUILT
 *        ^                                    |                                   |
 *        +---- cancelled, or may be retried --+                                   |
 *        +---- evicted, if it is pinned; any other is freed ----------------------+
 *
 * An artifact is built once, however many wait for it, and the build goes on when they give up (see
 * demand.h). The next version of the map may inherit it, as something to repair from. Each snapshot
 * lists its own artifacts, so a fork, which is one more reference to a snapshot, has them all, and
 * a map that is deleted and made again never meets those of the map that had its id before.
 *
 * A kind embeds wp_artifact at the start of its own struct, finds its artifacts by its own key, and
 * gives a table of methods. Everything here is for the loop, once the snapshot is published. */
#pragma once

#include "base/compiler.h"
#include "base/ref.h"
#include "engine/artifacts/demand.h"
#include "engine/tasks/host.h"
#include "engine/tasks/limits.h"

typedef struct wp_snapshot wp_snapshot;
typedef struct wp_artifact wp_artifact;
typedef struct wp_cache wp_cache;

typedef enum wp_artifact_kind {
    WP_ARTIFACT_FIELD,
    WP_ARTIFACT_INDEX,
    WP_ARTIFACT_SPACE,
    WP_ARTIFACT_KIND_COUNT,
} wp_artifact_kind;

typedef enum wp_artifact_state {
    WP_ARTIFACT_ABSENT, /* it has no result, but may have demand, or something to repair from */
    WP_ARTIFACT_BUILDING,
    WP_ARTIFACT_BUILT, /* `status` is WP_OK, or a failure that would only happen again */
} wp_artifact_state;

typedef struct wp_artifact_methods {
    wp_artifact_kind kind;
    size_t kept_count;  /* how many a snapshot keeps, beside those that are pinned or building */
    bool is_background; /* it is built on the idle thread, one at a time */
    /* On a worker. Returns false for another slice, or sets `status` and returns true. */
    bool (*build)(wp_artifact *artifact, const wp_slice *slice);
    /* On the loop, after the build. Frees what only the build needed, and returns whether the
     * outcome is to be kept. */
    bool (*finish)(wp_artifact *artifact);
    /* Frees all that the artifact holds, other than its key. Any thread. */
    void (*clear)(wp_artifact *artifact);
    /* Gives `heir`, which is of the version after `parent`, what it needs to be repaired from
     * `old`. Returns false if there is nothing to give. NULL if the kind is never repaired. */
    bool (*inherit)(wp_artifact *heir, wp_artifact *old, wp_snapshot *parent);
    /* What it holds. NULL if the kind does not count in the size of a map. */
    wp_footprint (*footprint)(const wp_artifact *artifact, const wp_snapshot *snapshot);
    size_t size; /* of the kind's struct */
} wp_artifact_methods;

/* A reference-counted object, so that its memory is counted. Its snapshot has the one reference. */
struct wp_artifact {
    const wp_artifact_methods *methods;
    wp_list_node link; /* in its snapshot's list, the most recently used first */
    wp_artifact_state state;
    bool is_pinned; /* `kept_count` does not apply, and eviction leaves it listed, as absent */
    uint64_t used_ns;
    wp_demand demand;

    /* While it is building, the worker may read these, and it alone writes `status`. */
    wp_task task;
    wp_cache *cache;
    wp_snapshot *snapshot; /* a reference */
    wp_status status;
};

struct wp_cache {
    /* Any thread. */
    wp_host *host;
    const wp_limits *limits;
    atomic_size_t flood_bytes; /* of the floods that are running; see distance_fields.h */

    /* The loop alone. */
    wp_list_node running[WP_ARTIFACT_KIND_COUNT]; /* the demands of the builds under way */
    size_t hold_count;
    /* Which maps give up memory, and which is indexed next, is for the catalog to decide. */
    void (*evict)(wp_cache *cache);            /* brings the memory within the host's bound */
    void (*after_background)(wp_cache *cache); /* the idle thread is free for another build */
};

void wp_cache_init(wp_cache *cache, wp_host *host, const wp_limits *limits,
                   void (*evict)(wp_cache *cache), void (*after_background)(wp_cache *cache));

/* Evicts what must go, unless the cache is held. */
void wp_cache_trim(wp_cache *cache);

/* Nothing is evicted between these two calls, so that those who are woken can take what they waited
 * for. The second call then trims the cache. */
void wp_cache_hold(wp_cache *cache);
void wp_cache_end_hold(wp_cache *cache);

/* Applies wp_demand_withdraw to every running build. */
void wp_cache_withdraw(wp_cache *cache, const struct wp_entry *entry, bool is_edit);

void wp_cache_cancel_all(wp_cache *cache);

static inline wp_artifact *wp_artifact_at(const wp_list_node *link)
{
    return WP_CONTAINER(link, wp_artifact, link);
}

/* Lists a zeroed, absent artifact, with `extra_bytes` after the kind's struct, as the most recently
 * used. NULL when memory runs out. */
wp_artifact *wp_artifact_add(wp_snapshot *snapshot, const wp_artifact_methods *methods,
                             size_t extra_bytes);

void wp_artifact_note_use(wp_artifact *artifact, wp_snapshot *snapshot, uint64_t now_ns);

/* Begins to build an absent artifact for the map of `entry`. Those who then wait for it, with
 * wp_demand_await, are woken with a failure only if that is not kept. After WP_OK they look again,
 * since the build may have been cancelled. */
void wp_artifact_build(wp_artifact *artifact, wp_cache *cache, wp_snapshot *snapshot,
                       const struct wp_entry *entry, bool is_long);

/* Gives a new snapshot an absent heir of each of its parent's artifacts that it can repair. */
wp_status wp_artifacts_inherit(wp_snapshot *snapshot, wp_snapshot *parent);

/* Evicts the artifacts of one kind that were last used before `before_ns`. */
void wp_artifacts_evict(wp_snapshot *snapshot, wp_artifact_kind kind, uint64_t before_ns);

/* Evicts all but the `count` most recently used of those that are neither pinned nor building. */
void wp_artifacts_keep_at_most(wp_snapshot *snapshot, wp_artifact_kind kind, size_t count);

wp_footprint wp_artifacts_footprint(const wp_snapshot *snapshot, wp_artifact_kind kind);

/* Frees them all, when the snapshot itself is freed. Any thread. */
void wp_artifacts_free(wp_snapshot *snapshot);
