#include "engine/artifacts/cache.h"

#include "base/assert.h"
#include "engine/catalog/snapshot.h"

void wp_cache_init(wp_cache *cache, wp_host *host, const wp_limits *limits,
                   void (*evict)(wp_cache *cache), void (*after_background)(wp_cache *cache))
{
    *cache = (wp_cache){
        .host = host, .limits = limits, .evict = evict, .after_background = after_background};
    for (size_t kind = 0; kind < WP_ARTIFACT_KIND_COUNT; kind++) {
        wp_list_init(&cache->running[kind]);
    }
}

void wp_cache_trim(wp_cache *cache)
{
    if (cache->hold_count == 0) {
        cache->evict(cache);
    }
}

void wp_cache_hold(wp_cache *cache)
{
    cache->hold_count++;
}

void wp_cache_end_hold(wp_cache *cache)
{
    WP_ASSERT(cache->hold_count > 0);
    cache->hold_count--;
    wp_cache_trim(cache);
}

void wp_cache_withdraw(wp_cache *cache, const struct wp_entry *entry, bool is_edit)
{
    for (size_t kind = 0; kind < WP_ARTIFACT_KIND_COUNT; kind++) {
        WP_LIST_EACH (link, &cache->running[kind]) {
            wp_demand_withdraw(WP_CONTAINER(link, wp_demand, link), entry, is_edit);
        }
    }
}

void wp_cache_cancel_all(wp_cache *cache)
{
    for (size_t kind = 0; kind < WP_ARTIFACT_KIND_COUNT; kind++) {
        WP_LIST_EACH (link, &cache->running[kind]) {
            wp_cancel_set(&WP_CONTAINER(link, wp_demand, link)->cancel);
        }
    }
}

static void destroy_artifact(void *object)
{
    wp_artifact *artifact = object;
    WP_ASSERT(artifact->state != WP_ARTIFACT_BUILDING);
    wp_list_remove(&artifact->link);
    artifact->methods->clear(artifact);
}

static wp_artifact *insert(wp_list_node *place, const wp_artifact_methods *methods,
                           size_t extra_bytes)
{
    wp_artifact *artifact = wp_ref_create(methods->size + extra_bytes, destroy_artifact);
    if (artifact) {
        artifact->methods = methods;
        wp_list_insert(place, &artifact->link);
    }
    return artifact;
}

wp_artifact *wp_artifact_add(wp_snapshot *snapshot, const wp_artifact_methods *methods,
                             size_t extra_bytes)
{
    return insert(snapshot->artifacts[methods->kind].next, methods, extra_bytes);
}

void wp_artifact_note_use(wp_artifact *artifact, wp_snapshot *snapshot, uint64_t now_ns)
{
    wp_list_put_first(&snapshot->artifacts[artifact->methods->kind], &artifact->link);
    if (now_ns > artifact->used_ns) {
        artifact->used_ns = now_ns;
    }
}

static bool run_build(wp_task *task, const wp_slice *slice)
{
    wp_artifact *artifact = WP_CONTAINER(task, wp_artifact, task);
    return artifact->methods->build(artifact, slice);
}

/* Sets the artifact's state after its build. Returns the status that its waiters are to get. */
static wp_status settle(wp_artifact *artifact, wp_list_node *waiters)
{
    bool is_kept = artifact->methods->finish(artifact);
    wp_status status = artifact->status;
    wp_demand_end(&artifact->demand, status == WP_CANCELLED, waiters);
    artifact->snapshot = NULL;
    if (is_kept) {
        artifact->state = WP_ARTIFACT_BUILT;
        return WP_OK;
    }
    artifact->state = WP_ARTIFACT_ABSENT;
    artifact->status = WP_OK;
    /* Whoever came to a build after it was cancelled just asks again. */
    return status == WP_CANCELLED ? WP_OK : status;
}

static void after_build(wp_task *task)
{
    wp_artifact *artifact = WP_CONTAINER(task, wp_artifact, task);
    WP_ASSERT(artifact->state == WP_ARTIFACT_BUILDING);
    const wp_artifact_methods *methods = artifact->methods;
    wp_cache *cache = artifact->cache;
    wp_snapshot *snapshot = artifact->snapshot;
    wp_list_node waiters;
    wp_status status = settle(artifact, &waiters);
    wp_cache_hold(cache);
    wp_wake(&waiters, status);
    wp_artifacts_keep_at_most(snapshot, methods->kind, methods->kept_count);
    wp_snapshot_release(snapshot);
    wp_cache_end_hold(cache);
    if (methods->is_background) {
        cache->after_background(cache);
    }
}

void wp_artifact_build(wp_artifact *artifact, wp_cache *cache, wp_snapshot *snapshot,
                       const struct wp_entry *entry, bool is_long)
{
    WP_ASSERT(artifact->state == WP_ARTIFACT_ABSENT && artifact->status == WP_OK);
    wp_host *host = cache->host;
    wp_demand_begin(&artifact->demand, &cache->running[artifact->methods->kind], snapshot, entry,
                    host->now_ns());
    artifact->state = WP_ARTIFACT_BUILDING;
    artifact->cache = cache;
    artifact->snapshot = wp_snapshot_retain(snapshot);
    artifact->task = (wp_task){.work = run_build, .then = after_build, .is_long = is_long};
    if (artifact->methods->is_background) {
        host->submit_idle(host, &artifact->task);
    } else {
        host->submit(host, &artifact->task);
    }
}

static wp_status inherit_kind(wp_snapshot *snapshot, wp_snapshot *parent, size_t kind)
{
    size_t count = 0;
    WP_LIST_EACH (link, &parent->artifacts[kind]) {
        wp_artifact *old = wp_artifact_at(link);
        const wp_artifact_methods *methods = old->methods;
        if (!methods->inherit) {
            break;
        }
        wp_artifact *heir = insert(&snapshot->artifacts[kind], methods, 0);
        WP_TRY_ALLOC(heir);
        heir->used_ns = old->used_ns;
        heir->demand.due_ns = old->demand.due_ns;
        bool is_kept = methods->inherit(heir, old, parent) &&
                       (old->is_pinned || ++count <= methods->kept_count);
        if (!is_kept) {
            wp_ref_release(heir);
        }
    }
    return WP_OK;
}

wp_status wp_artifacts_inherit(wp_snapshot *snapshot, wp_snapshot *parent)
{
    for (size_t kind = 0; kind < WP_ARTIFACT_KIND_COUNT; kind++) {
        WP_TRY(inherit_kind(snapshot, parent, kind));
    }
    return WP_OK;
}

static void evict(wp_artifact *artifact)
{
    if (artifact->is_pinned) {
        artifact->methods->clear(artifact);
        artifact->state = WP_ARTIFACT_ABSENT;
        artifact->status = WP_OK;
    } else {
        wp_ref_release(artifact);
    }
}

void wp_artifacts_evict(wp_snapshot *snapshot, wp_artifact_kind kind, uint64_t before_ns)
{
    WP_LIST_EACH (link, &snapshot->artifacts[kind]) {
        wp_artifact *artifact = wp_artifact_at(link);
        if (artifact->state != WP_ARTIFACT_BUILDING && artifact->used_ns < before_ns) {
            evict(artifact);
        }
    }
}

void wp_artifacts_keep_at_most(wp_snapshot *snapshot, wp_artifact_kind kind, size_t count)
{
    size_t kept = 0;
    WP_LIST_EACH (link, &snapshot->artifacts[kind]) {
        wp_artifact *artifact = wp_artifact_at(link);
        if (!artifact->is_pinned && artifact->state != WP_ARTIFACT_BUILDING && ++kept > count) {
            evict(artifact);
        }
    }
}

wp_footprint wp_artifacts_footprint(const wp_snapshot *snapshot, wp_artifact_kind kind)
{
    wp_footprint sum = {0};
    WP_LIST_EACH (link, &snapshot->artifacts[kind]) {
        const wp_artifact *artifact = wp_artifact_at(link);
        wp_footprint_add(&sum, artifact->methods->footprint(artifact, snapshot));
    }
    return sum;
}

void wp_artifacts_free(wp_snapshot *snapshot)
{
    for (size_t kind = 0; kind < WP_ARTIFACT_KIND_COUNT; kind++) {
        WP_LIST_EACH (link, &snapshot->artifacts[kind]) {
            wp_ref_release(wp_artifact_at(link));
        }
    }
}
