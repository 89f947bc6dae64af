/* The ids that the process knows something of. The loop alone may use it.
 *
 * An id has an entry while its map is in memory or something is being done with it. What there is
 * under any other id, the store must be asked. */
#pragma once

#include "catalog/notices.h"
#include "catalog/snapshot.h"
#include "catalog/tags.h"
#include "engine/tasks/host.h"
#include "store.h"

typedef struct wp_job wp_job;

/* What is under an id at one time. */
typedef struct wp_version {
    wp_map_head head;      /* of a map in memory alone, its stamp is still the store's for the id */
    bool is_stored;        /* false too if it does not exist */
    wp_snapshot *snapshot; /* a reference; NULL unless it exists and is in memory */
    size_t log_room_bytes; /* how much more may be stored as edits, before they are compacted */
} wp_version;

typedef struct wp_watcher wp_watcher;

struct wp_watcher {
    /* Called for each new version, and with NULL when the process stops. It may leave the list. */
    void (*hear)(wp_watcher *watcher, const wp_map_head *head, wp_box bounds);
    wp_list_node link;
};

typedef struct wp_entry {
    bool is_known;      /* if not, the store has yet to be asked, or has proved these two wrong */
    wp_version current; /* what readers see */
    wp_version latest;  /* what writers build on: ahead while commits are under way */
    size_t pins;
    wp_list_node waiters; /* continuations, woken whenever any of this changes */
    wp_list_node watchers;
    size_t stream_count;
    wp_summaries_sent summaries_sent;

    /* See loading.h. */
    struct wp_load *load;
    const wp_problem *failure; /* while those who waited for it are woken */
    bool is_damaged;
    uint64_t found_ns;       /* it has all that the store had then */
    uint64_t baseless_stamp; /* of a version whose base was not there */

    /* See replication.h. */
    wp_list_node stale;
    bool was_deleted; /* by another, who may since have made it again */
    bool has_won;     /* the last write that it knows of is this process's own */
    bool must_yield;

    /* See commit.h. */
    const void *writer;   /* who has the turn to write */
    wp_list_node writers; /* continuations that wait for it */
    bool is_passing_turn;
    size_t commit_count;
    uint64_t rollback_count;
    uint64_t doubt_ns; /* when a shared store last proved, or may have proved, `latest` wrong */

    /* See cache.h and expiry.h. */
    wp_list_node by_use;
    uint64_t used_ns;
    uint64_t due_ns;        /* 0 if it has no ttl */
    uint64_t kept_until_ns; /* by its last use in this process */

    /* See indexing.h. */
    wp_list_node unindexed;
    uint64_t index_due_ns;
    unsigned index_cancel_count;
    char id[];
} wp_entry;

typedef struct wp_catalog {
    WP_ARRAY(wp_entry *) entries; /* in the order of their ids */
    wp_list_node by_use;          /* the least recently used first */
    wp_list_node loads;
    wp_list_node builds;  /* of spaces; see demand.h */
    wp_list_node spreads; /* of fields, likewise */
    size_t cache_holds;
    wp_timer expiry;
    uint64_t stamp_count;
    wp_spent_versions spent_versions;
    wp_notices notices;
    bool is_closed;

    wp_list_node stale; /* entries, in the order that they are to be looked up */
    wp_timer follow_timer;
    uint64_t follow_after_ns;
    size_t finding_count;

    wp_list_node unindexed;     /* entries, in the order of their turns */
    wp_list_node index_waiters; /* continuations, woken when any build ends or any map changes */
    struct wp_index_job *index_job;
    wp_timer index_timer;
    bool is_indexing_stopped;
} wp_catalog;

void wp_catalog_init(wp_catalog *catalog);

bool wp_check_map_id(const char *id, wp_problem *problem);

/* The place of the first entry whose id comes after `id`. */
size_t wp_catalog_after(const wp_catalog *catalog, const char *id);

/* NULL if the id has no entry. */
wp_entry *wp_catalog_find(const wp_catalog *catalog, const char *id);

/* The id's entry, which lasts at least until it is unpinned. NULL when memory runs out. */
wp_entry *wp_catalog_pin(wp_catalog *catalog, const char *id);

/* Accepts NULL. */
void wp_catalog_unpin(wp_catalog *catalog, wp_entry *entry);

/* Makes `to` the same as `from`, with a reference of its own. */
void wp_version_assign(wp_version *to, const wp_version *from);

/* Shows a pinned entry's new version to readers and watchers. `bounds` is what differs; NULL for
 * all of it. The caller then wakes the waiters. */
void wp_entry_publish(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                      const wp_box *bounds);

/* Tells them of a version, or with NULL that the process is stopping. */
void wp_entry_tell_watchers(wp_entry *entry, const wp_map_head *head, wp_box bounds);

static inline bool wp_version_is_memory_only(const wp_version *version)
{
    return version->head.exists && !version->is_stored;
}

/* Whether nothing is being read into it or written from it. */
static inline bool wp_entry_is_quiet(const wp_entry *entry)
{
    return !entry->load && !entry->writer && entry->commit_count == 0;
}

/* Lets go of its map, and of the entry itself unless it is pinned. */
void wp_catalog_unload(wp_catalog *catalog, wp_entry *entry);

/* Tells all watchers that the process is stopping. */
void wp_catalog_stop(wp_catalog *catalog);

/* Unloads all. Once nothing is pinned, that leaves it holding no memory. */
void wp_catalog_close(wp_catalog *catalog);
