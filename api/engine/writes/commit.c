#include "engine/writes/commit.h"

#include "base/assert.h"
#include "base/random.h"
#include "engine/catalog/eviction.h"
#include "engine/catalog/indexing.h"
#include "engine/writes/codec.h"
#include "engine/writes/replication.h"
#include "engine/writes/ttl.h"

void wp_change_set(wp_change *change, wp_snapshot *snapshot, bool is_stored)
{
    wp_version version = change->version;
    version.snapshot = snapshot;
    version.is_stored = is_stored;
    version.head.exists = snapshot != NULL;
    if (snapshot) {
        version.head.version++;
    }
    version.head.source_state = WP_SOURCE_WRITTEN;
    wp_version_assign(&change->version, &version);
}

void wp_change_free(wp_change *change)
{
    wp_record_free(&change->record);
    wp_snapshot_release(change->version.snapshot);
}

/* A stamp is never 0, is below 2^63, and is as good as unique among all processes. */
static uint64_t make_stamp(wp_catalog *catalog)
{
    wp_random random = {catalog->host->seed + ++catalog->stamp_count};
    return wp_random_bits(&random) >> 2 | UINT64_C(1) << 62;
}

/* Hands the record's texts over to the request. */
static void attach_record(wp_catalog *catalog, wp_store_request *request, wp_change *change)
{
    wp_store_record *record = &change->record;
    wp_version *version = &change->version;
    request->action = record->is_appended ? WP_STORE_APPEND : WP_STORE_PUT;
    wp_snapshot *root = record->root;
    if (record->is_new_root) {
        root = record->snapshot;
        wp_snapshot_make_root(root);
        version->head.is_fork = false;
    }
    if (!record->is_appended) {
        if (root->base_key == 0) {
            root->base_key = make_stamp(catalog);
        }
        if (root->base_bytes == 0) {
            root->base_bytes = record->content.bytes.count;
        }
        version->head.base = root->base_key;
    }
    version->log_room_bytes = record->log_room_bytes;
    version->head.expires_ms = wp_ttl_date(catalog, version->head.ttl_ms);
    request->edits = record->edits;
    request->content = record->content;
    record->edits = record->content = (wp_writer){0};
}

wp_commit *wp_commit_submit(wp_catalog *catalog, wp_entry *entry, wp_change *change,
                            void (*then)(wp_store_request *request))
{
    WP_ASSERT(!entry->load && change->epoch == entry->epoch);
    wp_version *version = &change->version;
    wp_commit *commit = WP_NEW(wp_commit);
    if (!commit) {
        return NULL;
    }
    *commit = (wp_commit){.request = {.action = WP_STORE_DELETE,
                                      .id = entry->id,
                                      .expected_stamp = entry->latest.head.stamp,
                                      .then = then},
                          .catalog = catalog,
                          .entry = entry,
                          .bounds = change->bounds ? *change->bounds : WP_EMPTY_BOX,
                          .has_bounds = change->bounds != NULL,
                          .epoch = entry->epoch};
    entry->pins++;
    wp_store_request *request = &commit->request;
    if (version->is_stored) {
        catalog->codec->write_summary(&request->summary, entry->id, version);
        if (request->summary.fault || change->record.edits.fault || change->record.content.fault) {
            wp_commit_destroy(commit);
            return NULL;
        }
        attach_record(catalog, request, change);
    }
    version->head.stamp = make_stamp(catalog);
    request->head = version->head;
    request->head.exists = version->is_stored;
    wp_version_assign(&commit->version, version);
    wp_version_assign(&entry->latest, version);
    entry->commit_count++;
    wp_catalog_validate(catalog, entry);
    catalog->host->store->submit(catalog->host->store, request);
    return commit;
}

void wp_commit_destroy(wp_commit *commit)
{
    wp_snapshot_release(commit->version.snapshot);
    wp_store_request_free(&commit->request);
    wp_catalog_unpin(commit->catalog, commit->entry);
    wp_free(commit);
}

static void publish(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                    const wp_box *bounds)
{
    if (version->head.version != entry->current.head.version) {
        entry->summaries_sent = (wp_summaries_sent){.version = version->head.version};
    }
    wp_entry_publish(catalog, entry, version, bounds);
    wp_catalog_note_use(catalog, entry, catalog->host->now_ns());
    wp_ttl_note_use(catalog, entry);
    wp_indexing_note_version(catalog, entry, bounds != NULL);
}

void wp_commit_in_memory(wp_catalog *catalog, wp_entry *entry, const wp_change *change)
{
    wp_version_assign(&entry->latest, &change->version);
    publish(catalog, entry, &change->version, change->bounds);
}

/* Has the next writes build on `version`, and those under way start again. */
static void begin_epoch(wp_entry *entry, const wp_version *version)
{
    entry->epoch++;
    wp_version_assign(&entry->latest, version);
}

static void accept_stored(wp_commit *commit)
{
    wp_entry *entry = commit->entry;
    const wp_box *bounds = commit->has_bounds ? &commit->bounds : NULL;
    if (commit->epoch != entry->epoch) {
        /* It was built on a commit in doubt. So the store did apply that one, and this version
         * brings the changes of both. */
        begin_epoch(entry, &commit->version);
        bounds = NULL;
    }
    if (entry->contention == WP_NOT_LAST_WRITER) {
        entry->contention = WP_LAST_WRITER;
    }
    publish(commit->catalog, entry, &commit->version, bounds);
}

/* Notes that the store has, or may have, another version than the entry. */
static void distrust(wp_catalog *catalog, wp_entry *entry)
{
    bool is_shared = wp_store_is_shared(catalog);
    if (!is_shared || wp_version_is_memory_only(&entry->current)) {
        entry->trust = WP_ENTRY_UNKNOWN;
    } else if (entry->trust == WP_ENTRY_TRUSTED) {
        entry->trust = WP_ENTRY_DOUBTED;
    }
    if (is_shared) {
        entry->contention = WP_NOT_LAST_WRITER;
        wp_replication_invalidate(catalog, entry);
    }
}

static wp_commit_result roll_back(wp_commit *commit)
{
    wp_entry *entry = commit->entry;
    wp_store_outcome outcome = commit->request.outcome;
    if (commit->version.snapshot && commit->request.action == WP_STORE_PUT) {
        wp_snapshot_root(commit->version.snapshot)->base_bytes = 0;
    }
    bool is_orphan = commit->epoch != entry->epoch;
    if (!is_orphan) {
        begin_epoch(entry, &entry->current);
    }
    if (outcome == WP_STORE_IN_DOUBT) {
        distrust(commit->catalog, entry);
        return WP_COMMIT_FAILED;
    }
    if (is_orphan) {
        return WP_COMMIT_ORPHANED;
    }
    if (outcome == WP_STORE_CONFLICT) {
        distrust(commit->catalog, entry);
        return WP_COMMIT_CONFLICT;
    }
    return outcome == WP_STORE_NO_BASE ? WP_COMMIT_CONFLICT : WP_COMMIT_FAILED;
}

wp_commit_result wp_commit_resolve(wp_commit *commit)
{
    WP_ASSERT(commit->entry->commit_count > 0);
    commit->entry->commit_count--;
    if (commit->request.outcome != WP_STORE_DONE) {
        return roll_back(commit);
    }
    accept_stored(commit);
    return WP_COMMIT_PUBLISHED;
}
