/* A record is what the store is given for a new version.
 *
 * Usually that is the edits that made the version, which are appended to the map's log. When the
 * log has no room left, it is compacted: the net effect of the edits takes their place, so a door
 * that opens and shuts for ever stays one edit. When that net effect is over half the size of the
 * base, the version becomes a base itself.
 *
 * The engine keeps the accounts. The layer above writes the texts, on any thread. */
#pragma once

#include "engine/catalog/catalog.h"

typedef struct wp_store_record {
    wp_snapshot *snapshot;
    wp_snapshot *root;
    size_t root_bytes; /* 0 if the store must be given the root too. */
    bool is_appended;
    bool is_new_root; /* `content` holds the snapshot itself, and not its root. */
    size_t log_room_bytes;
    wp_writer edits;
    wp_writer content;
} wp_store_record;

/* Begins a zeroed or freed record, on the loop, with the log room of the version before. */
void wp_record_begin(wp_store_record *record, wp_snapshot *snapshot, size_t log_room_bytes);

/* Whether the snapshot is a base that the store has already, so there is no text to write. */
static inline bool wp_record_is_plain_reference(const wp_store_record *record)
{
    return record->snapshot == record->root && record->root_bytes > 0;
}

/* Makes the record an append of its `edits`. If the log has no room for those, it frees them and
 * returns false. */
bool wp_record_end_append(wp_store_record *record);

/* Gives a compacted record its new log room. */
void wp_record_end_compaction(wp_store_record *record);

void wp_record_free(wp_store_record *record);

/* The log room of a map that was loaded with this many bytes of edits. */
size_t wp_log_room_on_load(size_t edit_bytes);

/* What is left of `room_bytes` after another replica's appends. */
size_t wp_log_room_after(size_t room_bytes, size_t edit_bytes, uint64_t append_count);
