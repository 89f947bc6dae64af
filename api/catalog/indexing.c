#include "catalog/indexing.h"

#include "catalog/cache.h"
#include "catalog/indexes.h"
#include "jobs/continuation.h"

#define USUAL_WORK UINT64_C(3000000000)

/* An edited map must be left alone for a while, and twice as long after each build that an edit
 * cancels. */
enum {
    LEAST_QUIET_MS = 1000,
    MOST_DOUBLINGS = 6
};

typedef struct wp_index_job {
    wp_task task;
    wp_api *api;
    wp_entry *entry; /* pinned */
    wp_snapshot *snapshot;
    wp_index_plan plan;
    size_t budget_bytes;
    uint64_t began_ns;
    wp_cancel cancel;
} job;

bool wp_is_worth_indexing(const wp_map *map, size_t count)
{
    static const size_t least[] = {[WP_MAP_GRID] = 4096, [WP_MAP_MESH] = 128, [WP_MAP_GRAPH] = 256};
    return count >= least[map->kind];
}

/* The snapshot that a version would have indexed. */
static wp_snapshot *subject_of(const wp_version *version)
{
    wp_snapshot *snapshot = version->snapshot;
    return snapshot && version->head.is_fork && !snapshot->wants_own_index
               ? wp_snapshot_root(snapshot)
               : snapshot;
}

static bool lacks_index(const wp_snapshot *snapshot)
{
    return snapshot && snapshot->may_be_indexed && !snapshot->indexes;
}

bool wp_index_is_building(const wp_version *version)
{
    return subject_of(version) == version->snapshot && lacks_index(version->snapshot);
}

const char *wp_index_status(const wp_version *version)
{
    return version->snapshot->indexes      ? "ready"
           : wp_index_is_building(version) ? "building"
                                           : "none";
}

static bool build(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    job *own = WP_CONTAINER(task, job, task);
    wp_index_plan_build(&own->plan, (wp_index_budget){USUAL_WORK, own->budget_bytes, &own->cancel});
    return true;
}

static void begin_next(wp_api *api);

/* Any map may be waiting for it, since forks share snapshots. */
static void wake_waiters(wp_catalog *catalog)
{
    wp_wake(&catalog->index_waiters, WP_OK);
}

static void after_build(wp_task *task)
{
    job *own = WP_CONTAINER(task, job, task);
    wp_api *api = own->api;
    wp_snapshot *snapshot = own->snapshot;
    wp_index_ending ending = WP_INDEX_CANCELLED;
    if (wp_cancel_poll(&own->cancel) == WP_OK) {
        bool has_any = own->plan.indexes && own->plan.indexes->count > 0;
        snapshot->indexes = has_any ? wp_ref_retain(own->plan.indexes) : NULL;
        snapshot->may_be_indexed = has_any;
        ending = has_any ? WP_INDEX_BUILT : WP_INDEX_GIVEN_UP;
        own->entry->index_cancel_count = 0;
    }
    api->metrics.index_endings[ending]++;
    api->metrics.index_ns += api->host->now_ns() - own->began_ns;
    api->catalog.index_job = NULL;
    wp_index_plan_free(&own->plan);
    wp_snapshot_release(snapshot);
    wp_cache_hold(api);
    wake_waiters(&api->catalog);
    wp_indexing_note_use(api, own->entry);
    wp_catalog_unpin(&api->catalog, own->entry);
    wp_free(own);
    wp_cache_let_go(api);
    begin_next(api);
}

static void begin(wp_api *api, wp_entry *entry, wp_snapshot *snapshot)
{
    job *own = WP_NEW(job);
    if (!own) {
        snapshot->may_be_indexed = false;
        return;
    }
    *own = (job){.task = {.work = build, .then = after_build},
                 .api = api,
                 .entry = entry,
                 .snapshot = wp_snapshot_retain(snapshot),
                 .began_ns = api->host->now_ns()};
    entry->pins++;
    api->catalog.index_job = own;
    wp_snapshot_make_root(snapshot);
    if (wp_index_plan_create(&own->plan, snapshot) != WP_OK) {
        wp_index_plan_free(&own->plan);
        own->plan = (wp_index_plan){0};
    }
    /* With more than the cache has to spare, the two would undo each other's work. */
    own->budget_bytes = wp_cache_spare(api, api->host->index_bytes);
    api->host->submit_idle(api->host, &own->task);
}

static void ring(wp_timer *timer)
{
    wp_api *api = WP_CONTAINER(timer, wp_api, catalog.index_timer);
    begin_next(api);
    wake_waiters(&api->catalog);
}

static bool is_at_rest(const wp_api *api)
{
    return !api->catalog.index_job && !api->catalog.is_indexing_stopped;
}

static void begin_next(wp_api *api)
{
    uint64_t now_ns = api->host->now_ns();
    uint64_t soonest_ns = UINT64_MAX;
    WP_LIST_EACH (link, &api->catalog.unindexed) {
        wp_entry *entry = WP_CONTAINER(link, wp_entry, unindexed);
        wp_snapshot *subject = subject_of(&entry->current);
        if (!is_at_rest(api)) {
            return;
        }
        if (lacks_index(subject) && entry->index_due_ns > now_ns) {
            soonest_ns = entry->index_due_ns < soonest_ns ? entry->index_due_ns : soonest_ns;
            continue;
        }
        wp_list_remove(link);
        if (lacks_index(subject)) {
            begin(api, entry, subject);
        }
    }
    if (soonest_ns != UINT64_MAX && is_at_rest(api)) {
        wp_timer_set_by(api->host, &api->catalog.index_timer, ring, soonest_ns);
    }
}

void wp_indexing_note_use(wp_api *api, wp_entry *entry)
{
    wp_snapshot *subject = subject_of(&entry->current);
    if (subject && entry->current.head.is_fork && !subject->wants_own_index) {
        subject->is_forked = true;
    }
    if (lacks_index(subject) && api->host->index_bytes == 0) {
        subject->may_be_indexed = false;
    } else if (lacks_index(subject) && !wp_list_node_is_listed(&entry->unindexed)) {
        wp_list_insert(&api->catalog.unindexed, &entry->unindexed);
        if (is_at_rest(api)) {
            wp_timer_set_by(api->host, &api->catalog.index_timer, ring, entry->index_due_ns);
        }
    }
}

void wp_indexing_note_version(wp_api *api, wp_entry *entry, bool is_edit)
{
    job *running = api->catalog.index_job;
    if (running && running->entry == entry && !running->snapshot->is_forked &&
        running->snapshot != subject_of(&entry->current) && wp_cancel_set(&running->cancel)) {
        entry->index_cancel_count += entry->index_cancel_count < MOST_DOUBLINGS;
    }
    bool must_wait = is_edit && !entry->current.head.is_fork;
    entry->index_due_ns = must_wait ? api->host->now_ns() + (LEAST_QUIET_MS * WP_NS_PER_MS
                                                             << entry->index_cancel_count)
                                    : 0;
    if (!must_wait) {
        wp_list_remove(&entry->unindexed);
    }
    wp_indexing_note_use(api, entry);
    wake_waiters(&api->catalog);
}

void wp_indexing_hurry(wp_api *api, wp_entry *entry)
{
    entry->current.snapshot->wants_own_index = api->host->index_bytes > 0;
    entry->index_due_ns = 0;
    wp_list_remove(&entry->unindexed);
    wp_list_insert(api->catalog.unindexed.next, &entry->unindexed);
    begin_next(api);
}

size_t wp_indexing_promised_bytes(const wp_api *api)
{
    const job *running = api->catalog.index_job;
    if (!running || wp_cancel_poll(&running->cancel) != WP_OK) {
        return 0;
    }
    size_t built_bytes = atomic_load(&running->plan.built_bytes);
    return running->budget_bytes > built_bytes ? running->budget_bytes - built_bytes : 0;
}

void wp_indexing_start_over(wp_api *api)
{
    wp_cancel_set(&api->catalog.index_job->cancel);
}

void wp_indexing_stop(wp_api *api)
{
    api->catalog.is_indexing_stopped = true;
    wp_list_remove(&api->catalog.index_timer.link);
    if (api->catalog.index_job) {
        wp_cancel_set(&api->catalog.index_job->cancel);
    }
}
