#include "engine/writes/record.h"

enum {
    LEAST_LOG_BYTES = 64 << 10,
    ROW_BYTES = 128 /* What storing and replaying an append costs beside its text. */
};

void wp_record_begin(wp_store_record *record, wp_snapshot *snapshot, size_t log_room_bytes)
{
    wp_snapshot *root = wp_snapshot_root(snapshot);
    *record = (wp_store_record){.snapshot = wp_snapshot_retain(snapshot),
                                .root = wp_snapshot_retain(root),
                                .root_bytes = root->base_bytes,
                                .log_room_bytes = log_room_bytes};
}

bool wp_record_end_append(wp_store_record *record)
{
    size_t bytes = record->edits.bytes.count + ROW_BYTES;
    record->is_appended = record->edits.fault == WP_WRITER_SOUND && bytes <= record->log_room_bytes;
    if (record->is_appended) {
        record->log_room_bytes -= bytes;
    } else {
        wp_writer_free(&record->edits);
    }
    return record->is_appended;
}

/* The room grows with what was written, so compaction costs a constant for each byte appended. */
void wp_record_end_compaction(wp_store_record *record)
{
    size_t written =
        record->edits.bytes.count + (record->is_new_root ? record->content.bytes.count / 8 : 0);
    record->log_room_bytes = written > LEAST_LOG_BYTES ? written : LEAST_LOG_BYTES;
}

void wp_record_free(wp_store_record *record)
{
    wp_snapshot_release(record->snapshot);
    wp_snapshot_release(record->root);
    wp_writer_free(&record->edits);
    wp_writer_free(&record->content);
    *record = (wp_store_record){0};
}

/* The store does not say how much of the log is compacted, so this errs towards compacting soon. */
size_t wp_log_room_on_load(size_t edit_bytes)
{
    return edit_bytes < LEAST_LOG_BYTES / 4 ? LEAST_LOG_BYTES - 4 * edit_bytes : 0;
}

size_t wp_log_room_after(size_t room_bytes, size_t edit_bytes, uint64_t append_count)
{
    size_t bytes = edit_bytes + append_count * ROW_BYTES;
    return bytes < room_bytes ? room_bytes - bytes : 0;
}
