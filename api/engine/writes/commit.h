/* Commits: how a write's new version reaches the store, and then readers. write.c decides when.
 * Only the loop may call these functions.
 *
 * A submitted version becomes its entry's `latest` at once, and its `current` when the store has
 * made it durable. Each commit names the stamp of the version that it was built on, so the store
 * refuses every commit that follows a failed one. */
#pragma once

#include "engine/catalog/catalog.h"
#include "engine/writes/record.h"

/* The version that a write is preparing. */
typedef struct wp_change {
    wp_version version;
    wp_store_record record; /* What the store is given, if the version is to be stored. */
    const wp_box *bounds;   /* The part of the map that differs, or NULL for all of it. */
    uint64_t epoch;         /* The entry's epoch when the change was begun. */
} wp_change;

/* Makes the change the next version, with this snapshot. NULL deletes the map. */
void wp_change_set(wp_change *change, wp_snapshot *snapshot, bool is_stored);

void wp_change_free(wp_change *change);

/* A change on its way to the store. It outlives its write if the client leaves. */
typedef struct wp_commit {
    wp_store_request request;
    wp_catalog *catalog;
    wp_entry *entry;            /* The commit pins it. */
    struct wp_map_write *write; /* NULL once the write has been abandoned. */
    wp_version version;
    wp_box bounds;
    bool has_bounds;
    uint64_t epoch;
} wp_commit;

typedef enum wp_commit_result {
    WP_COMMIT_PUBLISHED,
    WP_COMMIT_CONFLICT, /* The store does not hold the version or the base that it expected. */
    WP_COMMIT_ORPHANED, /* It was built on a commit that failed. */
    WP_COMMIT_FAILED,   /* The store failed, or cannot say whether it applied the commit. */
} wp_commit_result;

/* Takes the texts of the change's record. Returns NULL when memory runs out. */
wp_commit *wp_commit_submit(wp_catalog *catalog, wp_entry *entry, wp_change *change,
                            void (*then)(wp_store_request *request));

/* Acts on the store's answer: publishes the version, or rolls the entry back. */
wp_commit_result wp_commit_resolve(wp_commit *commit);

void wp_commit_destroy(wp_commit *commit);

/* Publishes a change to a map that the store neither has nor gets. */
void wp_commit_in_memory(wp_catalog *catalog, wp_entry *entry, const wp_change *change);
