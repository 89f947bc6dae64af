/* The catalog holds the published version of each map. Only the loop may use it.
 *
 * An id has an entry while its map is in memory, or while the entry is pinned by something that is
 * using it. Only the store knows what there is under any other id. */
#pragma once

#include "engine/base/problem.h"
#include "engine/catalog/etags.h"
#include "engine/catalog/notices.h"
#include "engine/catalog/snapshot.h"
#include "engine/tasks/host.h"
#include "engine/tasks/store.h"
#include "engine/tasks/waiter.h"

/* What an id stands for at one time. */
typedef struct wp_version {
    wp_map_head head; /* For a map in memory only, the stamp is still the store's for the id. */
    bool is_stored;   /* False if the map does not exist. */
    wp_snapshot *snapshot; /* A reference, or NULL unless the map exists and is in memory. */
    size_t log_room_bytes; /* How much more may be stored as edits before they are compacted. */
} wp_version;

typedef struct wp_watcher wp_watcher;

struct wp_watcher {
    /* Called for each new version, and with NULL when the process stops. It may leave the list. */
    void (*hear)(wp_watcher *watcher, const wp_map_head *head, wp_box bounds);
    wp_list_node link;
};

/* Who may rely on an entry's versions without asking the store. A load makes any entry trusted. */
typedef enum wp_entry_trust {
    WP_ENTRY_UNKNOWN, /* Nobody: the store has not been asked, or has proved the entry wrong. */
    WP_ENTRY_DOUBTED, /* Readers only: a shared store refused a commit, or left one in doubt. */
    WP_ENTRY_TRUSTED,
} wp_entry_trust;

/* Where this process stands in the race between replicas to write a map. */
typedef enum wp_contention {
    WP_NOT_LAST_WRITER,
    WP_LAST_WRITER, /* The last write that this process knows of is its own. */
    WP_YIELDING,    /* Another replica then lost a race, so the next load begins with a pause. */
} wp_contention;

typedef struct wp_entry {
    wp_version current; /* The version that readers see. */
    wp_version latest;  /* The one that writes build on. It is ahead while commits are under way. */
    wp_entry_trust trust;
    size_t pins;
    wp_list_node waiters; /* They are woken when a load or a commit ends. */
    wp_list_node watchers;
    size_t stream_count;
    wp_summaries_sent summaries_sent;

    /* See writes/loading.h. */
    struct wp_load *load;
    const wp_problem *load_failure; /* Set only while the waiters of a failed load are woken. */
    bool is_damaged;
    uint64_t fresh_as_of_ns; /* The entry has all that the store had at this time. */
    uint64_t baseless_stamp; /* The last version whose base was missing from the store. */

    /* See writes/replication.h. */
    wp_list_node stale;
    bool was_deleted; /* Another replica deleted the map, and may since have made it again. */
    wp_contention contention;

    /* See writes/write.h. */
    const void *lock_holder; /* The write or the commit that has the write lock, or NULL. */
    wp_list_node lock_queue; /* The waiters of the writes that want it. */
    bool is_passing_lock;
    size_t commit_count; /* The commits that the store has yet to answer. */
    uint64_t epoch;      /* It goes up when `latest` is discarded, with all that was built on it. */

    /* See eviction.h and writes/ttl.h. */
    wp_list_node by_use;
    uint64_t used_ns;
    uint64_t due_ns;        /* When the map expires, or 0 if it has no ttl. */
    uint64_t kept_until_ns; /* The due time that its last use in this process gave it. */

    /* See indexing.h. */
    wp_list_node unindexed;
    uint64_t index_due_ns;
    unsigned index_cancel_count;
    char id[];
} wp_entry;

typedef enum wp_index_ending {
    WP_INDEX_BUILT,
    WP_INDEX_GIVEN_UP,
    WP_INDEX_CANCELLED,
    WP_INDEX_ENDING_COUNT,
} wp_index_ending;

/* The state of indexing.h. */
typedef struct wp_indexer {
    /* Calls wp_indexes_add_profile for each profile of a root, which the engine cannot read. */
    wp_status (*add_profiles)(wp_artifact *artifact, wp_snapshot *root);
    wp_list_node queue;   /* The entries that lack an index, in the order of their turns. */
    wp_list_node waiters; /* They are woken when any build ends, or any map changes. */
    wp_timer timer;
    bool is_stopped;

    /* The running build, unless `artifact` is NULL. */
    wp_artifact *artifact;
    wp_entry *entry;   /* It is pinned. */
    wp_snapshot *root; /* A reference. */
    wp_waiter waiter;
    uint64_t began_ns;

    /* For the metrics. */
    uint64_t ending_counts[WP_INDEX_ENDING_COUNT];
    uint64_t worked_ns;
} wp_indexer;

typedef struct wp_catalog {
    wp_host *host;
    const struct wp_map_codec *codec; /* See writes/codec.h. Workers call it too. */
    WP_ARRAY(wp_entry *) entries;     /* In the order of their ids. */
    wp_list_node by_use;              /* The entries, least recently used first. */
    wp_list_node loads;
    wp_timer expiry_timer;
    uint64_t stamp_count;
    wp_spent_versions spent_versions;
    wp_notices notices;
    bool is_stopping;
    bool is_closed;

    wp_list_node stale; /* Entries, in the order in which they are to be loaded. */
    wp_timer replication_timer;
    uint64_t replicate_after_ns;
    size_t finding_count; /* The loads that are waiting for the store to find their maps. */

    wp_cache cache;
    uint64_t trim_count; /* The times that the cache was full. */
    wp_indexer indexer;
} wp_catalog;

void wp_catalog_init(wp_catalog *catalog, wp_host *host, const struct wp_map_codec *codec);

bool wp_check_map_id(const char *id, wp_problem *problem);

/* The place of the first entry whose id comes after `id`. */
size_t wp_catalog_after(const wp_catalog *catalog, const char *id);

/* Returns NULL if the id has no entry. */
wp_entry *wp_catalog_find(const wp_catalog *catalog, const char *id);

/* Finds or makes the id's entry, which then lasts at least until it is unpinned. Returns NULL when
 * memory runs out. */
wp_entry *wp_catalog_pin(wp_catalog *catalog, const char *id);

/* Accepts NULL. */
void wp_catalog_unpin(wp_catalog *catalog, wp_entry *entry);

/* Asserts the invariants of one entry and of its place in the catalog. It does nothing unless
 * assertions are on. */
void wp_catalog_validate(const wp_catalog *catalog, const wp_entry *entry);

/* Makes `to` the same as `from`, with a reference of its own. */
void wp_version_assign(wp_version *to, const wp_version *from);

/* Shows a pinned entry's new version to readers and watchers. `bounds` is the part of the map that
 * differs, or NULL for all of it. The caller then wakes the waiters. */
void wp_entry_publish(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                      const wp_box *bounds);

/* Tells the watchers of a version. A NULL `head` says that the process is stopping. */
void wp_entry_tell_watchers(wp_entry *entry, const wp_map_head *head, wp_box bounds);

static inline bool wp_version_is_memory_only(const wp_version *version)
{
    return version->head.exists && !version->is_stored;
}

/* Whether the entry has no load, write or commit under way. */
static inline bool wp_entry_is_idle(const wp_entry *entry)
{
    return !entry->load && !entry->lock_holder && entry->commit_count == 0;
}

/* Drops the entry's map from memory, and the entry too unless it is pinned. */
void wp_catalog_unload(wp_catalog *catalog, wp_entry *entry);

/* Tells all watchers that the process is stopping. No map expires after this. */
void wp_catalog_stop(wp_catalog *catalog);

/* Unloads every map. If no entry is pinned, the catalog is left holding no memory. */
void wp_catalog_close(wp_catalog *catalog);
