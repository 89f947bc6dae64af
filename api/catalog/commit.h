/* Writing a map: take the turn, prepare a version on the latest, commit it. For the loop.
 *
 * Writers of one map take turns in the order that they came. A stored version is published once
 * the store has it, but the turn passes on as soon as it is submitted, so that the next writer can
 * build on it and their commits can be grouped. If a commit fails, those built on it start again.
 */
#pragma once

#include "catalog/loading.h"
#include "catalog/record.h"
#include "service.h"

/* True once the job has the turn on its entry, and that has what is needed; if `when_settled`, also
 * no commit under way, and all that others had written when the job came. Otherwise as
 * wp_entry_open. The turn lasts until its commit, or its end. */
bool wp_acquire_write_lock(wp_continuation *continuation, wp_load_depth need, bool when_settled,
                           wp_stage *again);

/* Passes on the turn, if `writer` has it. The entry is pinned. */
void wp_give_up_turn(wp_entry *entry, const void *writer);

typedef struct wp_change {
    /* Set by wp_change_begin to the latest version, for the writer to alter. Its snapshot is a
     * reference. After the commit, it is what was published. */
    wp_version version;
    wp_store_record record; /* if it is stored */
    const wp_box *bounds;   /* what differs; NULL for all of it */

    uint64_t rollback_count;
    size_t conflict_count;
} wp_change;

/* By whoever has the turn. The change is zeroed, or has been begun before. */
void wp_change_begin(wp_change *change, const wp_entry *entry);

/* Gives it a snapshot; with NULL, it deletes the map. */
void wp_change_set(wp_change *change, wp_snapshot *snapshot, bool is_stored);

void wp_change_free(wp_change *change);

/* Calls `done` once the change is published, or `again` if the write must start over from taking
 * the turn; or finishes the job with a problem. It goes through even if the client leaves. */
void wp_commit(wp_continuation *continuation, wp_change *change, wp_stage *done, wp_stage *again);

/* Deletes a quiet, pinned entry's map. */
void wp_commit_expiry(wp_api *api, wp_entry *entry);
