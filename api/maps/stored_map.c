#include "maps/stored_map.h"

#include "formats/native/edits.h"
#include "formats/native/export.h"
#include "maps/document.h"
#include "maps/revision.h"
#include "maps/summary.h"

bool wp_record_append(wp_store_record *record, json_t *edits, bool is_in_world)
{
    wp_writer *text = &record->edits;
    text->limit_bytes = record->log_room_bytes + 1;
    for (size_t i = 0; i < json_array_size(edits) && text->fault == WP_WRITER_SOUND; i++) {
        wp_write_separator(text);
        json_t *edit = json_array_get(edits, i);
        bool needs_units = is_in_world && !json_is_string(json_object_get(edit, "units"));
        wp_write(text, needs_units ? "{\"units\":\"world\"" : "{");
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach (edit, name, value) {
            if (!json_is_null(value)) {
                wp_write_json(wp_write_key(text, name), value);
            }
        }
        wp_write(text, "}");
    }
    text->limit_bytes = 0;
    return wp_record_end_append(record);
}

static void write_content(wp_store_record *record, const wp_snapshot *snapshot)
{
    wp_writer_rewind(&record->content, 0);
    wp_write_map(&record->content, snapshot->map, wp_snapshot_profiles(snapshot), true);
}

void wp_record_compact(wp_store_record *record)
{
    const wp_snapshot *root = record->root;
    const wp_snapshot *snapshot = record->snapshot;
    if (record->root_bytes == 0) {
        write_content(record, root);
    }
    if (snapshot != root && record->content.fault == WP_WRITER_SOUND) {
        record->edits.limit_bytes = (record->root_bytes + record->content.bytes.count) / 2 + 1;
        wp_write_edits(&record->edits, root->map, wp_snapshot_profiles(root), snapshot->map,
                       wp_snapshot_profiles(snapshot));
        record->is_new_root = record->edits.fault == WP_WRITER_OVER_LIMIT;
    }
    if (record->is_new_root) {
        wp_writer_free(&record->edits);
        write_content(record, snapshot);
    }
    wp_record_end_compaction(record);
}

static wp_snapshot *read_base(wp_text base, const wp_writer *summary, const wp_limits *limits,
                              const wp_cancel *cancel, wp_problem *problem)
{
    wp_upload_request options = {0};
    wp_arena arena = {0};
    wp_import import = {base, &options, &arena, limits, problem};
    wp_snapshot *root =
        wp_import_read(&import) ? wp_snapshot_import(&import, summary, cancel) : NULL;
    wp_import_free(&import);
    wp_arena_free(&arena);
    return root;
}

/* Returns NULL, with the replay's problem set, if the edits cannot be parsed. */
static wp_revision *begin_replay(wp_replay *replay)
{
    wp_revision *revision = wp_arena_allocate(&replay->arena, 1, sizeof *revision);
    if (!wp_check_memory(replay->problem, revision)) {
        return NULL;
    }
    wp_writer list = {0};
    wp_write(&list, "[");
    wp_write_writer(&list, replay->edits);
    wp_write(&list, "]");
    *revision = (wp_revision){
        .parent = replay->parent,
        .snapshot = replay->snapshot,
        .edits = wp_json_parse_written(&replay->arena, &list, SIZE_MAX, replay->problem),
        .is_replay = true,
        .limits = replay->limits,
        .cancel = replay->cancel,
        .arena = &replay->arena,
        .problem = replay->problem};
    return revision->edits ? revision : NULL;
}

static bool replay_edits(wp_replay *replay, wp_duration longest)
{
    if (!replay->progress) {
        replay->progress = begin_replay(replay);
    }
    wp_revision *revision = replay->progress;
    if (!revision) {
        return true;
    }
    bool is_done = wp_revision_advance(revision, longest);
    replay->is_changed = revision->is_changed;
    replay->touched = revision->touched;
    return is_done;
}

static void write_summary(wp_writer *writer, const char *id, const wp_version *version)
{
    wp_write(writer, "{");
    wp_write_summary(writer, id, version, true);
    wp_write(writer, "}");
}

const wp_map_codec wp_native_codec = {read_base, replay_edits, write_summary};
