#include "catalog/floods.h"

#include "catalog/cache.h"
#include "catalog/demand.h"
#include "jobs/job.h"
#include "json/text.h"

enum {
    KEPT_FIELDS = 256,
    WORK_PER_STEP = 512
};

bool wp_flood_keys_equal(const wp_flood_key *a, const wp_flood_key *b)
{
    return wp_texts_equal(wp_writer_text(&a->text), wp_writer_text(&b->text)) &&
           wp_space_keys_equal(&a->space_key, &b->space_key);
}

static size_t count_as(wp_running_flood *running, wp_api *api, size_t bytes)
{
    size_t growth = bytes - running->counted_bytes;
    running->counted_bytes = bytes;
    return growth == 0 ? 0 : atomic_fetch_add(&api->flood_bytes, growth) + growth;
}

wp_status wp_running_flood_step(wp_running_flood *running, wp_api *api, uint64_t expansions)
{
    wp_flood *flood = running->flood;
    WP_TRY(flood->methods->step(flood, (wp_budget){WORK_PER_STEP, expansions}));
    size_t total = count_as(running, api, flood->is_done ? 0 : wp_ref_bytes(flood));
    return !flood->is_done && total > api->host->search_bytes ? WP_SCRATCH_FULL : WP_OK;
}

void wp_running_flood_free(wp_running_flood *running, wp_api *api)
{
    count_as(running, api, 0);
    wp_flood_release(running->flood);
    running->flood = NULL;
}

/* A reference-counted object, so that it is counted. One that has no flood only remembers the
 * demand. */
typedef struct cached {
    wp_list_node link; /* the most recently used come first */
    wp_flood_key key;
    uint64_t used_ns;
    wp_demand demand;
    wp_api *api;
    wp_snapshot *snapshot; /* a reference, while it is being spread */

    /* The worker's, meanwhile. */
    wp_task task;
    wp_running_flood running;
    wp_status status;
} cached;

static cached *cached_at(const wp_list_node *link)
{
    return WP_CONTAINER(link, cached, link);
}

static void end_entry(void *piece)
{
    cached *entry = piece;
    wp_list_remove(&entry->link);
    wp_writer_free(&entry->key.text);
    wp_running_flood_free(&entry->running, entry->api);
}

static bool spread(wp_task *task, const wp_slice *slice)
{
    cached *entry = WP_CONTAINER(task, cached, task);
    while (!entry->running.flood->is_done && entry->status == WP_OK) {
        entry->status = wp_cancel_poll(&entry->demand.cancel);
        if (entry->status == WP_OK) {
            entry->status = wp_running_flood_step(&entry->running, entry->api, UINT64_MAX);
        }
        if (wp_slice_is_over(slice, slice->now_ns())) {
            break;
        }
    }
    return entry->running.flood->is_done || entry->status != WP_OK;
}

static void drop_least_used(wp_snapshot *snapshot)
{
    size_t count = 0;
    WP_LIST_EACH (link, &snapshot->floods) {
        if (++count > KEPT_FIELDS && !cached_at(link)->snapshot) {
            wp_ref_release(cached_at(link));
        }
    }
}

static void after_spreading(wp_task *task)
{
    cached *entry = WP_CONTAINER(task, cached, task);
    wp_api *api = entry->api;
    wp_snapshot *snapshot = entry->snapshot;
    wp_status status = entry->status;
    wp_list_node waiters;
    wp_demand_end(&entry->demand, status == WP_CANCELLED, &waiters);
    entry->snapshot = NULL;
    if (status != WP_OK) {
        wp_running_flood_free(&entry->running, api);
    }
    wp_cache_hold(api);
    wp_wake(&waiters, status == WP_CANCELLED ? WP_OK : status);
    drop_least_used(snapshot);
    wp_snapshot_release(snapshot);
    wp_cache_let_go(api);
}

/* NULL when memory runs out. */
static cached *add(wp_snapshot *snapshot, const wp_flood_key *key, wp_api *api)
{
    cached *entry = wp_ref_create(sizeof *entry, end_entry);
    if (!entry) {
        return NULL;
    }
    *entry = (cached){
        .key = {key->space_key}, .api = api, .task = {.work = spread, .then = after_spreading}};
    wp_write_writer(&entry->key.text, &key->text);
    if (entry->key.text.fault != WP_WRITER_SOUND) {
        wp_ref_release(entry);
        return NULL;
    }
    wp_ref_add_bytes(entry, entry->key.text.bytes.capacity);
    wp_list_insert(&snapshot->floods, &entry->link);
    return entry;
}

static void take_over(cached *entry, wp_snapshot *snapshot, wp_running_flood *begun,
                      const wp_continuation *continuation)
{
    wp_api *api = entry->api;
    wp_demand_begin(&entry->demand, &api->catalog.spreads, snapshot, continuation);
    entry->snapshot = wp_snapshot_retain(snapshot);
    entry->status = WP_OK;
    entry->running = *begun;
    *begun = (wp_running_flood){0};
    api->host->submit(api->host, &entry->task);
}

bool wp_floods_get(wp_snapshot *snapshot, const wp_flood_key *key, wp_running_flood *begun,
                   const wp_flood **flood, wp_continuation *continuation, wp_stage *again)
{
    cached *entry = NULL;
    WP_LIST_EACH (link, &snapshot->floods) {
        if (wp_flood_keys_equal(&cached_at(link)->key, key)) {
            entry = cached_at(link);
            break;
        }
    }
    *flood = NULL;
    if (!entry && begun->flood) {
        entry = add(snapshot, key, continuation->job->api);
    }
    if (!entry) {
        return true;
    }
    if (!entry->snapshot && !entry->running.flood && begun->flood) {
        take_over(entry, snapshot, begun, continuation);
    }
    wp_list_put_first(&snapshot->floods, &entry->link);
    entry->used_ns = continuation->job->arrived_ns;
    if (entry->snapshot) {
        wp_demand_await(&entry->demand, continuation, again);
        return false;
    }
    *flood = wp_ref_retain(entry->running.flood);
    return true;
}

void wp_floods_drop(wp_snapshot *snapshot, uint64_t before_ns)
{
    WP_LIST_EACH (link, &snapshot->floods) {
        if (!cached_at(link)->snapshot && cached_at(link)->used_ns < before_ns) {
            wp_ref_release(cached_at(link));
        }
    }
}
