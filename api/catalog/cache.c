#include "catalog/cache.h"

#include "catalog/floods.h"
#include "catalog/indexing.h"
#include "catalog/spaces.h"

#define IDLE_NS (2000 * WP_NS_PER_MS)
#define LONG_IDLE_NS (60000 * WP_NS_PER_MS)

void wp_cache_note_use(wp_api *api, wp_entry *entry, uint64_t now_ns)
{
    entry->used_ns = now_ns;
    if (entry->current.snapshot) {
        wp_snapshot_root(entry->current.snapshot)->used_ns = now_ns;
    }
    wp_list_remove(&entry->by_use);
    wp_list_insert(&api->catalog.by_use, &entry->by_use);
}

static void drop_fields(wp_catalog *catalog, wp_entry *entry, uint64_t before_ns)
{
    (void)catalog;
    wp_floods_drop(entry->current.snapshot, before_ns);
    wp_floods_drop(wp_snapshot_root(entry->current.snapshot), before_ns);
}

/* A root's spaces go with those of the map that used it last, since its other forks need them. */
static void drop_spaces(wp_catalog *catalog, wp_entry *entry, uint64_t before_ns)
{
    (void)catalog;
    wp_snapshot *snapshot = entry->current.snapshot;
    wp_snapshot *root = wp_snapshot_root(snapshot);
    if (snapshot != root) {
        wp_spaces_drop(snapshot, before_ns);
    }
    if (root->used_ns <= entry->used_ns) {
        wp_spaces_drop(root, before_ns);
    }
}

/* This is for a root whose last user has gone. */
static void drop_root_spaces(wp_catalog *catalog, wp_entry *entry, uint64_t before_ns)
{
    (void)catalog;
    wp_spaces_drop(wp_snapshot_root(entry->current.snapshot), before_ns);
}

static void drop_indexes(wp_catalog *catalog, wp_entry *entry, uint64_t before_ns)
{
    (void)catalog;
    wp_snapshot *root = wp_snapshot_root(entry->current.snapshot);
    if (root->used_ns < before_ns) {
        wp_ref_release(root->indexes);
        root->indexes = NULL;
    }
}

static void drop_map(wp_catalog *catalog, wp_entry *entry, uint64_t before_ns)
{
    if (entry->current.is_stored && entry->used_ns < before_ns && wp_entry_is_quiet(entry)) {
        wp_catalog_unload(catalog, entry);
    }
}

/* What is shared is freed only with its last holder, so the total is read again at each step. */
static void drop_until(wp_catalog *catalog, size_t bytes, uint64_t before_ns)
{
    void (*const steps[])(wp_catalog *, wp_entry *, uint64_t) = {
        drop_fields, drop_indexes, drop_spaces, drop_map, drop_root_spaces};
    for (size_t i = 0; i < WP_COUNT(steps); i++) {
        WP_LIST_EACH (link, &catalog->by_use) {
            wp_entry *entry = WP_CONTAINER(link, wp_entry, by_use);
            if (wp_ref_total_bytes() <= bytes) {
                return;
            }
            if (entry->current.snapshot) {
                steps[i](catalog, entry, before_ns);
            }
        }
    }
}

/* It drops more than it must of what is idle, so that it is seldom needed. */
static void trim(wp_api *api, size_t bytes)
{
    if (wp_ref_total_bytes() > bytes) {
        uint64_t now_ns = api->host->now_ns();
        api->metrics.trim_count++;
        drop_until(&api->catalog, bytes - bytes / 8, now_ns > IDLE_NS ? now_ns - IDLE_NS : 0);
        drop_until(&api->catalog, bytes, UINT64_MAX);
    }
}

size_t wp_cache_spare(wp_api *api, size_t bytes)
{
    size_t limit = api->host->cache_bytes - api->host->cache_bytes / 8;
    uint64_t now_ns = api->host->now_ns();
    if (api->catalog.cache_holds == 0 && now_ns > LONG_IDLE_NS) {
        drop_until(&api->catalog, limit > bytes ? limit - bytes : 0, now_ns - LONG_IDLE_NS);
    }
    size_t kept = wp_ref_total_bytes();
    size_t room = kept < limit ? limit - kept : 0;
    return room < bytes ? room : bytes;
}

/* An index that is being built may yet take all that the cache could spare when it began. */
static void keep_room_for_index(wp_api *api)
{
    size_t promised = wp_indexing_promised_bytes(api);
    if (promised > 0 && wp_ref_total_bytes() + promised > api->host->cache_bytes &&
        wp_cache_spare(api, promised) < promised) {
        wp_indexing_start_over(api);
    }
}

void wp_cache_hold(wp_api *api)
{
    api->catalog.cache_holds++;
}

void wp_cache_let_go(wp_api *api)
{
    api->catalog.cache_holds--;
    wp_cache_trim(api);
}

void wp_cache_trim(wp_api *api)
{
    if (api->catalog.cache_holds == 0) {
        trim(api, api->host->cache_bytes);
        keep_room_for_index(api);
    }
}

bool wp_cache_admit(wp_api *api, const wp_entry *entry, const wp_version *version,
                    wp_problem *problem)
{
    size_t limit = api->host->cache_bytes;
    if (!version->snapshot || wp_ref_total_bytes() <= limit) {
        return true;
    }
    /* An edit inherits the spaces that queries have left, and must not be refused for those. */
    if (wp_snapshot_footprint(version->snapshot).whole_bytes > limit) {
        wp_spaces_keep_at_most(version->snapshot, 0);
    }
    size_t bytes = wp_snapshot_footprint(version->snapshot).whole_bytes;
    if (bytes > limit) {
        return wp_fail(problem, WP_OUT_OF_SPACE,
                       "the map takes %zu MiB, and the cache holds %zu (--cache-mb)",
                       bytes / WP_MIB + 1, limit / WP_MIB);
    }
    /* What it replaces will be freed, unless it is shared. One that does not grow always fits. */
    const wp_snapshot *old = entry->latest.snapshot;
    bool is_edit = old && version->snapshot->origin &&
                   version->snapshot->origin == wp_snapshot_root(entry->latest.snapshot);
    if (version->is_stored || (is_edit && wp_map_footprint(version->snapshot->map).whole_bytes <=
                                              wp_map_footprint(old->map).whole_bytes)) {
        return true;
    }
    if (old && !is_edit && !entry->latest.head.is_fork) {
        limit += wp_map_footprint(old->map).whole_bytes;
    }
    trim(api, limit);
    if (wp_ref_total_bytes() > limit) {
        wp_spaces_keep_at_most(version->snapshot, 0);
    }
    return wp_ref_total_bytes() <= limit ||
           wp_fail(problem, WP_OUT_OF_SPACE,
                   "maps that are in memory only fill the cache of %zu MiB (--cache-mb): delete "
                   "some, or store them",
                   api->host->cache_bytes / WP_MIB);
}
