#include "engine/catalog/indexing.h"

#include "base/assert.h"
#include "engine/artifacts/indexes.h"
#include "engine/catalog/eviction.h"

/* An edited map must be left alone for a while before it is indexed, and for twice as long after
 * each build that an edit cancels. */
#define LEAST_QUIET_NS (1000 * WP_NS_PER_MS)
enum {
    MOST_DOUBLINGS = 6
};

bool wp_is_worth_indexing(const wp_map *map, size_t count)
{
    static const size_t least[] = {[WP_MAP_GRID] = 4096, [WP_MAP_MESH] = 128, [WP_MAP_GRAPH] = 256};
    return count >= least[map->kind];
}

static bool relies_on_root(const wp_version *version)
{
    return version->snapshot && version->head.is_fork && !version->snapshot->wants_own_index;
}

/* The snapshot that is indexed on behalf of a version. NULL if the version is not in memory. */
static wp_snapshot *subject_of(const wp_version *version)
{
    return relies_on_root(version) ? wp_snapshot_root(version->snapshot) : version->snapshot;
}

static bool lacks_index(const wp_snapshot *snapshot)
{
    return snapshot && snapshot->may_be_indexed && !wp_indexes_of(snapshot);
}

bool wp_index_is_building(const wp_version *version)
{
    return subject_of(version) == version->snapshot && lacks_index(version->snapshot);
}

const char *wp_index_status(const wp_version *version)
{
    if (wp_indexes_of(version->snapshot)) {
        return "ready";
    }
    return wp_index_is_building(version) ? "building" : "none";
}

static void after_build(wp_waiter *waiter, wp_status status)
{
    wp_catalog *catalog = WP_CONTAINER(waiter, wp_catalog, indexer.waiter);
    wp_indexer *indexer = &catalog->indexer;
    wp_entry *entry = indexer->entry;
    wp_index_ending ending = WP_INDEX_CANCELLED;
    if (status != WP_OK || indexer->artifact->state == WP_ARTIFACT_BUILT) {
        ending = status == WP_OK ? WP_INDEX_BUILT : WP_INDEX_GIVEN_UP;
        indexer->root->may_be_indexed = status == WP_OK;
        entry->index_cancel_count = 0;
    }
    indexer->ending_counts[ending]++;
    indexer->worked_ns += catalog->host->now_ns() - indexer->began_ns;
    indexer->artifact = NULL;
    wp_snapshot_release(indexer->root);
    wp_wake(&indexer->waiters, WP_OK);
    wp_indexing_note_use(catalog, entry);
    wp_catalog_unpin(catalog, entry);
}

/* Returns false if memory runs out, and the snapshot then goes without indexes. */
static bool begin(wp_catalog *catalog, wp_entry *entry, wp_snapshot *snapshot)
{
    wp_indexer *indexer = &catalog->indexer;
    wp_cache *cache = &catalog->cache;
    WP_ASSERT(!indexer->artifact);
    wp_snapshot_make_root(snapshot);
    wp_artifact *artifact = wp_indexes_plan(snapshot);
    if (!artifact || indexer->add_profiles(artifact, snapshot) != WP_OK) {
        wp_artifacts_evict(snapshot, WP_ARTIFACT_INDEX, UINT64_MAX);
        snapshot->may_be_indexed = false;
        indexer->ending_counts[WP_INDEX_GIVEN_UP]++;
        return false;
    }
    entry->pins++;
    indexer->artifact = artifact;
    indexer->entry = entry;
    indexer->root = wp_snapshot_retain(snapshot);
    indexer->began_ns = cache->host->now_ns();
    indexer->waiter.wake = after_build;
    /* With more than the cache has to spare, indexing and eviction would undo each other's work.
     * Making that room must not evict the plan. */
    artifact->used_ns = UINT64_MAX;
    size_t budget_bytes = wp_catalog_spare_bytes(catalog, cache->host->index_bytes);
    artifact->used_ns = 0;
    wp_indexes_build(artifact, cache, snapshot, budget_bytes,
                     &(wp_requester){.waiter = &indexer->waiter, .entry = entry});
    return true;
}

static bool is_at_rest(const wp_catalog *catalog)
{
    return !catalog->indexer.artifact && !catalog->indexer.is_stopped;
}

static void on_timer(wp_timer *timer)
{
    wp_indexing_resume(&WP_CONTAINER(timer, wp_catalog, indexer.timer)->cache);
}

static void resume_by(wp_catalog *catalog, uint64_t due_ns)
{
    if (is_at_rest(catalog)) {
        wp_timer_set_by(catalog->host, &catalog->indexer.timer, on_timer, due_ns);
    }
}

static void begin_next(wp_catalog *catalog)
{
    uint64_t now_ns = catalog->host->now_ns();
    uint64_t soonest_ns = UINT64_MAX;
    WP_LIST_EACH (link, &catalog->indexer.queue) {
        wp_entry *entry = WP_CONTAINER(link, wp_entry, unindexed);
        wp_snapshot *subject = subject_of(&entry->current);
        if (!is_at_rest(catalog)) {
            return;
        }
        if (lacks_index(subject) && entry->index_due_ns > now_ns) {
            soonest_ns = entry->index_due_ns < soonest_ns ? entry->index_due_ns : soonest_ns;
            continue;
        }
        wp_list_remove(link);
        if (lacks_index(subject) && begin(catalog, entry, subject)) {
            return; /* Making room may have freed the entries that follow in the queue. */
        }
    }
    if (soonest_ns != UINT64_MAX) {
        resume_by(catalog, soonest_ns);
    }
}

void wp_indexing_resume(wp_cache *cache)
{
    wp_catalog *catalog = WP_CONTAINER(cache, wp_catalog, cache);
    begin_next(catalog);
    wp_wake(&catalog->indexer.waiters, WP_OK);
}

void wp_indexing_note_use(wp_catalog *catalog, wp_entry *entry)
{
    wp_snapshot *subject = subject_of(&entry->current);
    if (relies_on_root(&entry->current) && !subject->wants_own_index) {
        subject->is_forked = true;
    }
    if (!lacks_index(subject)) {
        return;
    }
    if (catalog->host->index_bytes == 0) {
        subject->may_be_indexed = false;
    } else if (!wp_list_node_is_listed(&entry->unindexed)) {
        wp_list_insert(&catalog->indexer.queue, &entry->unindexed);
        resume_by(catalog, entry->index_due_ns);
    }
}

/* Cancels a build for a version of this map that neither it nor any fork has a use for. */
static void cancel_if_superseded(wp_indexer *indexer, wp_entry *entry)
{
    bool is_superseded = indexer->artifact && indexer->entry == entry &&
                         !indexer->root->is_forked && indexer->root != subject_of(&entry->current);
    if (is_superseded && wp_cancel_set(&indexer->artifact->demand.cancel) &&
        entry->index_cancel_count < MOST_DOUBLINGS) {
        entry->index_cancel_count++;
    }
}

void wp_indexing_note_version(wp_catalog *catalog, wp_entry *entry, bool is_edit)
{
    cancel_if_superseded(&catalog->indexer, entry);
    if (is_edit && !entry->current.head.is_fork) {
        entry->index_due_ns =
            catalog->host->now_ns() + (LEAST_QUIET_NS << entry->index_cancel_count);
    } else {
        entry->index_due_ns = 0;
        wp_list_remove(&entry->unindexed);
    }
    wp_indexing_note_use(catalog, entry);
    wp_wake(&catalog->indexer.waiters, WP_OK);
}

void wp_indexing_hurry(wp_catalog *catalog, wp_entry *entry)
{
    entry->current.snapshot->wants_own_index = catalog->host->index_bytes > 0;
    entry->index_due_ns = 0;
    wp_list_remove(&entry->unindexed);
    wp_list_insert(catalog->indexer.queue.next, &entry->unindexed);
    begin_next(catalog);
}

size_t wp_indexing_promised_bytes(const wp_catalog *catalog)
{
    return catalog->indexer.artifact ? wp_indexes_promised_bytes(catalog->indexer.artifact) : 0;
}

void wp_indexing_start_over(wp_catalog *catalog)
{
    if (catalog->indexer.artifact) {
        wp_cancel_set(&catalog->indexer.artifact->demand.cancel);
    }
}

void wp_indexing_stop(wp_catalog *catalog)
{
    catalog->indexer.is_stopped = true;
    wp_list_remove(&catalog->indexer.timer.link);
    wp_indexing_start_over(catalog);
}
