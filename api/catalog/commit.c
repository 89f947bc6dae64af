#include "catalog/commit.h"

#include "base/random.h"
#include "catalog/cache.h"
#include "catalog/expiry.h"
#include "catalog/indexing.h"
#include "catalog/replication.h"
#include "catalog/summary.h"
#include "jobs/job.h"

enum {
    MOST_CONFLICTS = 8
};

bool wp_acquire_write_lock(wp_continuation *continuation, wp_load_depth need, bool when_settled,
                           wp_stage *again)
{
    wp_job *job = continuation->job;
    wp_entry *entry = job->entry;
    bool is_next =
        entry->is_passing_turn ? continuation->is_called : wp_list_is_empty(&entry->writers);
    if (!entry->writer && is_next) {
        entry->writer = job;
    }
    continuation->is_called = false;
    /* While a load is under way the entry is its to set, whatever it is for. */
    bool must_wait =
        entry->writer != job || entry->load || (when_settled && entry->commit_count > 0);
    if (!must_wait) {
        uint64_t since_ns = when_settled || wp_entry_is_stale(entry) ? job->arrived_ns : 0;
        return wp_entry_open_fresh(entry, entry->latest.snapshot ? WP_LOAD_HEAD : need,
                                   since_ns > entry->doubt_ns ? since_ns : entry->doubt_ns,
                                   continuation, again);
    }
    if (wp_continuation_is_late(continuation)) {
        wp_fail(&job->problem, WP_DEADLINE, "earlier writes to the map are still under way");
        wp_job_finish(job);
    } else {
        wp_continuation_park(continuation, entry->writer == job ? &entry->waiters : &entry->writers,
                             again);
    }
    return false;
}

/* A writer may be done before it returns, so this is a loop, or the stack would grow with the
 * queue. */
void wp_give_up_turn(wp_entry *entry, const void *writer)
{
    if (entry->writer != writer) {
        return;
    }
    entry->writer = NULL;
    if (entry->is_passing_turn) {
        return;
    }
    entry->is_passing_turn = true;
    while (!entry->writer && wp_call_first(&entry->writers)) {
    }
    entry->is_passing_turn = false;
}

void wp_change_begin(wp_change *change, const wp_entry *entry)
{
    wp_record_free(&change->record);
    wp_version_assign(&change->version, &entry->latest);
    change->rollback_count = entry->rollback_count;
    change->bounds = NULL;
}

void wp_change_set(wp_change *change, wp_snapshot *snapshot, bool is_stored)
{
    wp_version version = change->version;
    version.snapshot = snapshot;
    version.is_stored = is_stored;
    version.head.exists = snapshot != NULL;
    version.head.version += snapshot != NULL;
    version.head.source_state = WP_SOURCE_WRITTEN;
    wp_version_assign(&change->version, &version);
}

void wp_change_free(wp_change *change)
{
    wp_record_free(&change->record);
    wp_snapshot_release(change->version.snapshot);
}

/* Never 0, below 2^63, and as good as unique among all processes. */
static uint64_t make_stamp(wp_api *api)
{
    wp_random random = {api->host->seed + ++api->catalog.stamp_count};
    return wp_random_bits(&random) >> 2 | UINT64_C(1) << 62;
}

/* A change on its way to the store. */
typedef struct commit {
    wp_store_request request;
    wp_api *api;
    wp_entry *entry;
    wp_version version;
    wp_box bounds;
    bool has_bounds;
    uint64_t rollback_count;
    wp_list_node waiters; /* its continuation, unless the client has left */
    wp_stage *again;
    size_t *conflict_count; /* the continuation's */
} commit;

static void publish(wp_api *api, wp_entry *entry, const wp_version *version, const wp_box *bounds)
{
    if (version->head.version != entry->current.head.version) {
        entry->summaries_sent = (wp_summaries_sent){.version = version->head.version};
    }
    wp_entry_publish(&api->catalog, entry, version, bounds);
    wp_cache_note_use(api, entry, api->host->now_ns());
    wp_expiry_note_use(api, entry);
    wp_indexing_note_version(api, entry, bounds != NULL);
}

/* Has the next writers build on what readers see. */
static void forget_latest(wp_entry *entry)
{
    entry->rollback_count++;
    wp_version_assign(&entry->latest, &entry->current);
}

static void accept_stored(commit *own)
{
    wp_entry *entry = own->entry;
    /* One that was built on a write in doubt proves that write applied, and brings its changes. */
    bool is_unexpected = own->rollback_count != entry->rollback_count;
    entry->has_won = true;
    publish(own->api, entry, &own->version,
            own->has_bounds && !is_unexpected ? &own->bounds : NULL);
    if (is_unexpected) {
        forget_latest(entry);
    }
}

/* The store has something else than was thought, or may have. Readers of a shared store keep what
 * they have until it has been asked. */
static void doubt(wp_api *api, wp_entry *entry)
{
    bool is_shared = wp_store_is_shared(api);
    entry->is_known &= is_shared && !wp_version_is_memory_only(&entry->current);
    if (is_shared) {
        entry->doubt_ns = api->host->now_ns();
        entry->has_won = entry->must_yield = false;
        wp_following_doubt(api, entry);
    }
}

/* Returns whether the write should start again; if not, it has failed. `continuation` is NULL if
 * its client has left. Conflicts are no surprise on a shared store, so there only time limits them.
 */
static bool roll_back(commit *own, const wp_continuation *continuation)
{
    wp_api *api = own->api;
    wp_entry *entry = own->entry;
    wp_store_outcome outcome = own->request.outcome;
    if (own->version.snapshot && own->request.action == WP_STORE_PUT) {
        wp_snapshot_root(own->version.snapshot)->base_bytes = 0;
    }
    bool is_first = own->rollback_count == entry->rollback_count;
    if (is_first) {
        forget_latest(entry);
    }
    if (outcome == WP_STORE_IN_DOUBT || (outcome == WP_STORE_CONFLICT && is_first)) {
        doubt(api, entry);
    }
    if (!continuation || outcome == WP_STORE_IN_DOUBT) {
        return false;
    }
    if (!is_first) {
        return true; /* it was built on one that failed */
    }
    return (outcome == WP_STORE_CONFLICT || outcome == WP_STORE_NO_BASE) &&
           (wp_store_is_shared(api) ? api->host->now_ns() < continuation->deadline_ns
                                    : ++*own->conflict_count < MOST_CONFLICTS);
}

static void after_storing(wp_store_request *request)
{
    commit *own = WP_CONTAINER(request, commit, request);
    wp_api *api = own->api;
    wp_entry *entry = own->entry;
    wp_continuation *continuation = wp_list_is_empty(&own->waiters)
                                        ? NULL
                                        : WP_CONTAINER(own->waiters.next, wp_continuation, waiter.link);
    wp_cache_hold(api);
    entry->commit_count--;
    if (request->outcome == WP_STORE_DONE) {
        accept_stored(own);
    } else if (roll_back(own, continuation)) {
        continuation->next = own->again;
    } else if (continuation) {
        wp_fail_in_store(&continuation->job->problem, request);
        continuation->next = wp_finish_stage;
    }
    wp_wake(&own->waiters, WP_OK);
    wp_wake(&entry->waiters, WP_OK);
    wp_give_up_turn(entry, own);
    wp_snapshot_release(own->version.snapshot);
    wp_store_request_free(request);
    wp_free(own);
    wp_catalog_unpin(&api->catalog, entry);
    wp_cache_let_go(api);
    wp_following_go_on(api);
}

/* Hands the record's texts over to the request. */
static void attach_record(wp_api *api, wp_store_request *request, wp_change *change)
{
    wp_store_record *record = &change->record;
    wp_version *version = &change->version;
    request->action = record->is_appended ? WP_STORE_APPEND : WP_STORE_PUT;
    if (record->is_new_root) {
        wp_snapshot_make_root(record->snapshot);
        version->head.is_fork = false;
    }
    wp_snapshot *root = record->is_new_root ? record->snapshot : record->root;
    if (!record->is_appended) {
        root->base_key = root->base_key ? root->base_key : make_stamp(api);
        root->base_bytes = root->base_bytes ? root->base_bytes : record->content.bytes.count;
        version->head.base = root->base_key;
    }
    version->log_room_bytes = record->log_room_bytes;
    version->head.expires_ms = wp_expiry_date(api, version->head.ttl_ms);
    request->edits = record->edits;
    request->content = record->content;
    record->edits = record->content = (wp_writer){0};
}

/* NULL when memory runs out. */
static commit *submit(wp_api *api, wp_entry *entry, wp_change *change)
{
    wp_version *version = &change->version;
    commit *own = WP_NEW(commit);
    if (!own) {
        return NULL;
    }
    *own = (commit){.request = {.action = WP_STORE_DELETE,
                                .id = entry->id,
                                .expected_stamp = entry->latest.head.stamp,
                                .then = after_storing},
                    .api = api,
                    .entry = entry,
                    .bounds = change->bounds ? *change->bounds : WP_EMPTY_BOX,
                    .has_bounds = change->bounds != NULL,
                    .rollback_count = entry->rollback_count};
    wp_store_request *request = &own->request;
    if (version->is_stored) {
        wp_write(&request->summary, "{");
        wp_write_summary(&request->summary, entry->id, version, true);
        wp_write(&request->summary, "}");
        if (request->summary.fault || change->record.edits.fault || change->record.content.fault) {
            wp_store_request_free(request);
            wp_free(own);
            return NULL;
        }
        attach_record(api, request, change);
    }
    version->head.stamp = make_stamp(api);
    request->head = version->head;
    request->head.exists = version->is_stored;
    wp_list_init(&own->waiters);
    wp_version_assign(&own->version, version);
    wp_version_assign(&entry->latest, version);
    entry->pins++;
    entry->commit_count++;
    api->host->store->submit(api->host->store, request);
    return own;
}

static bool needs_store(const wp_entry *entry, const wp_change *change)
{
    return change->version.is_stored || entry->latest.is_stored;
}

static void publish_now(wp_api *api, wp_entry *entry, const wp_change *change)
{
    wp_version_assign(&entry->latest, &change->version);
    publish(api, entry, &change->version, change->bounds);
    wp_wake(&entry->waiters, WP_OK);
}

void wp_commit(wp_continuation *continuation, wp_change *change, wp_stage *done, wp_stage *again)
{
    wp_job *job = continuation->job;
    wp_api *api = job->api;
    wp_entry *entry = job->entry;
    if (entry->load || change->rollback_count != entry->rollback_count) {
        again(continuation);
        return;
    }
    if (!wp_cache_admit(api, entry, &change->version, &job->problem)) {
        wp_job_finish(job);
        return;
    }
    job->has_written = true;
    entry->pins++;
    wp_cache_hold(api);
    commit *own = needs_store(entry, change) ? submit(api, entry, change) : NULL;
    if (own) {
        own->again = again;
        own->conflict_count = &change->conflict_count;
        wp_continuation_wait(continuation, &own->waiters, done);
        /* A version that leaves the store is not built on until it has. */
        entry->writer = change->version.is_stored ? entry->writer : own;
        wp_give_up_turn(entry, job);
    } else if (needs_store(entry, change)) {
        wp_check(&job->problem, WP_NO_MEMORY);
        wp_job_finish(job);
    } else {
        publish_now(api, entry, change);
        wp_give_up_turn(entry, job);
        done(continuation);
    }
    wp_catalog_unpin(&api->catalog, entry);
    wp_cache_let_go(api);
}

void wp_commit_expiry(wp_api *api, wp_entry *entry)
{
    wp_change change = {0};
    wp_change_begin(&change, entry);
    wp_change_set(&change, NULL, false);
    if (needs_store(entry, &change)) {
        entry->writer = submit(api, entry, &change);
    } else {
        publish_now(api, entry, &change);
    }
    wp_change_free(&change);
}
