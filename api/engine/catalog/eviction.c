#include "engine/catalog/eviction.h"

#include "engine/catalog/indexing.h"

#define IDLE_NS (2000 * WP_NS_PER_MS)
#define LONG_IDLE_NS (60000 * WP_NS_PER_MS)

/* What a map gives up, in order. */
typedef enum eviction_step {
    EVICT_FIELDS,
    EVICT_INDEXES,
    EVICT_SPACES,
    EVICT_MAP,
    EVICT_ROOT_SPACES, /* for a root whose last user has gone */
    STEP_COUNT,
} eviction_step;

void wp_catalog_note_use(wp_catalog *catalog, wp_entry *entry, uint64_t now_ns)
{
    entry->used_ns = now_ns;
    if (entry->current.snapshot) {
        wp_snapshot_root(entry->current.snapshot)->used_ns = now_ns;
    }
    wp_list_remove(&entry->by_use);
    wp_list_insert(&catalog->by_use, &entry->by_use);
}

static void evict_from(wp_catalog *catalog, wp_entry *entry, eviction_step step, uint64_t before_ns)
{
    wp_snapshot *snapshot = entry->current.snapshot;
    wp_snapshot *root = wp_snapshot_root(snapshot);
    switch (step) {
    case EVICT_FIELDS:
        wp_artifacts_evict(snapshot, WP_ARTIFACT_FIELD, before_ns);
        wp_artifacts_evict(root, WP_ARTIFACT_FIELD, before_ns);
        break;
    case EVICT_INDEXES:
        if (root->used_ns < before_ns) {
            wp_artifacts_evict(root, WP_ARTIFACT_INDEX, UINT64_MAX);
        }
        break;
    case EVICT_SPACES:
        if (snapshot != root) {
            wp_artifacts_evict(snapshot, WP_ARTIFACT_SPACE, before_ns);
        }
        /* A root's spaces go with those of the map that used it last, since its forks need them. */
        if (root->used_ns <= entry->used_ns) {
            wp_artifacts_evict(root, WP_ARTIFACT_SPACE, before_ns);
        }
        break;
    case EVICT_MAP:
        if (entry->current.is_stored && entry->used_ns < before_ns && wp_entry_is_idle(entry)) {
            wp_catalog_unload(catalog, entry);
        }
        break;
    default:
        wp_artifacts_evict(root, WP_ARTIFACT_SPACE, before_ns);
    }
}

/* Evicts what was last used before `before_ns`, until no more than `bytes` are held. What is shared
 * is freed only with its last holder, so the total is read again at each step. */
static void evict_until(wp_catalog *catalog, size_t bytes, uint64_t before_ns)
{
    for (eviction_step step = EVICT_FIELDS; step < STEP_COUNT; step++) {
        WP_LIST_EACH (link, &catalog->by_use) {
            wp_entry *entry = WP_CONTAINER(link, wp_entry, by_use);
            if (wp_ref_total_bytes() <= bytes) {
                return;
            }
            if (entry->current.snapshot) {
                evict_from(catalog, entry, step, before_ns);
            }
        }
    }
}

/* Evicts more than it must of what is idle, so that it is seldom needed. */
static void trim(wp_catalog *catalog, size_t bytes)
{
    if (wp_ref_total_bytes() > bytes) {
        uint64_t now_ns = catalog->host->now_ns();
        catalog->trim_count++;
        evict_until(catalog, bytes - bytes / 8, now_ns > IDLE_NS ? now_ns - IDLE_NS : 0);
        evict_until(catalog, bytes, UINT64_MAX);
    }
}

size_t wp_catalog_spare_bytes(wp_catalog *catalog, size_t bytes)
{
    const wp_host *host = catalog->host;
    size_t limit = host->cache_bytes - host->cache_bytes / 8;
    uint64_t now_ns = host->now_ns();
    if (catalog->cache.hold_count == 0 && now_ns > LONG_IDLE_NS) {
        evict_until(catalog, limit > bytes ? limit - bytes : 0, now_ns - LONG_IDLE_NS);
    }
    size_t kept = wp_ref_total_bytes();
    size_t room = kept < limit ? limit - kept : 0;
    return room < bytes ? room : bytes;
}

void wp_catalog_evict(wp_cache *cache)
{
    wp_catalog *catalog = WP_CONTAINER(cache, wp_catalog, cache);
    trim(catalog, cache->host->cache_bytes);
    /* An index that is being built may yet take all that the cache could spare when it began. */
    size_t promised = wp_indexing_promised_bytes(catalog);
    if (promised > 0 && wp_ref_total_bytes() + promised > cache->host->cache_bytes &&
        wp_catalog_spare_bytes(catalog, promised) < promised) {
        wp_indexing_start_over(catalog);
    }
}

bool wp_catalog_admit(wp_catalog *catalog, const wp_entry *entry, const wp_version *version,
                      wp_problem *problem)
{
    size_t cache_bytes = catalog->host->cache_bytes;
    wp_snapshot *snapshot = version->snapshot;
    if (!snapshot || wp_ref_total_bytes() <= cache_bytes) {
        return true;
    }
    /* An edit inherits the spaces that queries have left, and must not be refused for those. */
    if (wp_snapshot_footprint(snapshot).whole_bytes > cache_bytes) {
        wp_artifacts_keep_at_most(snapshot, WP_ARTIFACT_SPACE, 0);
    }
    size_t bytes = wp_snapshot_footprint(snapshot).whole_bytes;
    if (bytes > cache_bytes) {
        return wp_fail(problem, WP_OUT_OF_SPACE,
                       "the map takes %zu MiB, and the cache holds %zu (--cache-mb)",
                       bytes / WP_MIB + 1, cache_bytes / WP_MIB);
    }
    /* A stored map can be evicted later, and an edit that does not grow its map always fits. */
    wp_snapshot *old = entry->latest.snapshot;
    size_t old_bytes = old ? wp_map_footprint(old->map).whole_bytes : 0;
    bool is_edit = old && snapshot->origin == wp_snapshot_root(old);
    if (version->is_stored ||
        (is_edit && wp_map_footprint(snapshot->map).whole_bytes <= old_bytes)) {
        return true;
    }
    /* The map that is replaced will be freed, unless it is shared. */
    size_t limit = cache_bytes;
    if (!is_edit && !entry->latest.head.is_fork) {
        limit += old_bytes;
    }
    trim(catalog, limit);
    if (wp_ref_total_bytes() > limit) {
        wp_artifacts_keep_at_most(snapshot, WP_ARTIFACT_SPACE, 0);
    }
    return wp_ref_total_bytes() <= limit ||
           wp_fail(problem, WP_OUT_OF_SPACE,
                   "maps that are in memory only fill the cache of %zu MiB (--cache-mb): delete "
                   "some, or store them",
                   cache_bytes / WP_MIB);
}
