#include "engine/catalog/catalog.h"

#include "base/assert.h"
#include "base/containers/sort.h"

void wp_catalog_init(wp_catalog *catalog, wp_host *host, const struct wp_map_codec *codec)
{
    *catalog = (wp_catalog){.host = host, .codec = codec};
    wp_list_init(&catalog->by_use);
    wp_list_init(&catalog->loads);
    wp_list_init(&catalog->stale);
    wp_list_init(&catalog->indexer.queue);
    wp_list_init(&catalog->indexer.waiters);
}

bool wp_check_map_id(const char *id, wp_problem *problem)
{
    size_t length = strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (id[length] == '\0' && length > 0 && length <= WP_MAX_ID_BYTES && id[0] != '.') {
        return true;
    }
    return wp_fail_field(problem, "id", WP_INVALID,
                         "expected a map id of 1 to %d of A-Z a-z 0-9 _ - . that does not start "
                         "with a dot, found \"%.160s\"",
                         WP_MAX_ID_BYTES, id);
}

size_t wp_catalog_after(const wp_catalog *catalog, const char *id)
{
    size_t place = 0;
    WP_LOWER_BOUND(place, catalog->entries.count,
                   strcmp(catalog->entries.items[place]->id, id) <= 0);
    return place;
}

static void validate_version(const wp_catalog *catalog, const wp_version *version)
{
    WP_ASSERT(version->head.exists || (!version->is_stored && !version->snapshot));
    WP_ASSERT(!version->snapshot || version->snapshot->map);
    /* A map that is in memory only is never unloaded, because nothing could bring it back. */
    WP_ASSERT(version->snapshot || !wp_version_is_memory_only(version) || catalog->is_closed);
}

void wp_catalog_validate(const wp_catalog *catalog, const wp_entry *entry)
{
    if (!WP_CHECKS) {
        return;
    }
    wp_entry *const *entries = catalog->entries.items;
    size_t after = wp_catalog_after(catalog, entry->id);
    WP_ASSERT(after > 0 && entries[after - 1] == entry);
    WP_ASSERT(after == 1 || strcmp(entries[after - 2]->id, entry->id) < 0);
    WP_ASSERT(wp_list_node_is_listed(&entry->by_use));

    validate_version(catalog, &entry->current);
    validate_version(catalog, &entry->latest);
    WP_ASSERT(entry->pins >= entry->commit_count + (entry->load ? 1 : 0));
    WP_ASSERT(!entry->load || entry->commit_count == 0);
    WP_ASSERT(entry->lock_holder || entry->is_passing_lock || wp_list_is_empty(&entry->lock_queue));
    if (entry->commit_count == 0 && !catalog->is_closed) {
        WP_ASSERT(entry->latest.snapshot == entry->current.snapshot);
        WP_ASSERT(entry->latest.head.version == entry->current.head.version);
        WP_ASSERT(entry->latest.head.stamp == entry->current.head.stamp);
    }
}

static wp_entry *insert(wp_catalog *catalog, const char *id, size_t place)
{
    size_t id_size = strlen(id) + 1;
    wp_entry *entry = wp_ref_create(sizeof *entry + id_size, NULL);
    if (!entry || !WP_RESERVE(&catalog->entries, 1)) {
        wp_ref_release(entry);
        return NULL;
    }
    memcpy(entry->id, id, id_size);
    wp_list_init(&entry->waiters);
    wp_list_init(&entry->watchers);
    wp_list_init(&entry->lock_queue);
    wp_list_insert(&catalog->by_use, &entry->by_use);
    wp_entry **entries = catalog->entries.items + place;
    memmove(entries + 1, entries, (catalog->entries.count++ - place) * sizeof(wp_entry *));
    return *entries = entry;
}

static wp_entry *entry_before(const wp_catalog *catalog, const char *id, size_t place)
{
    wp_entry *entry = place > 0 ? catalog->entries.items[place - 1] : NULL;
    return entry && strcmp(entry->id, id) == 0 ? entry : NULL;
}

wp_entry *wp_catalog_find(const wp_catalog *catalog, const char *id)
{
    return entry_before(catalog, id, wp_catalog_after(catalog, id));
}

wp_entry *wp_catalog_pin(wp_catalog *catalog, const char *id)
{
    size_t after = wp_catalog_after(catalog, id);
    wp_entry *entry = entry_before(catalog, id, after);
    if (!entry) {
        entry = insert(catalog, id, after);
    }
    if (entry) {
        entry->pins++;
        wp_catalog_validate(catalog, entry);
    }
    return entry;
}

void wp_catalog_unpin(wp_catalog *catalog, wp_entry *entry)
{
    if (!entry) {
        return;
    }
    WP_ASSERT(entry->pins > 0);
    wp_catalog_validate(catalog, entry);
    if (--entry->pins > 0 || entry->current.snapshot) {
        return;
    }
    WP_ASSERT(wp_entry_is_idle(entry) && wp_list_is_empty(&entry->waiters) &&
              wp_list_is_empty(&entry->watchers));
    size_t after = wp_catalog_after(catalog, entry->id);
    wp_entry **entries = catalog->entries.items + after;
    memmove(entries - 1, entries, (catalog->entries.count-- - after) * sizeof(wp_entry *));
    wp_list_remove(&entry->by_use);
    wp_list_remove(&entry->unindexed);
    wp_list_remove(&entry->stale);
    wp_ref_release(entry);
}

void wp_version_assign(wp_version *to, const wp_version *from)
{
    wp_snapshot *old = to->snapshot;
    *to = *from;
    wp_snapshot_retain(to->snapshot);
    wp_snapshot_release(old);
}

void wp_entry_tell_watchers(wp_entry *entry, const wp_map_head *head, wp_box bounds)
{
    WP_LIST_EACH (link, &entry->watchers) {
        wp_watcher *watcher = WP_CONTAINER(link, wp_watcher, link);
        watcher->hear(watcher, head, bounds);
    }
}

/* Cancels the work that the entry's map has no use for once `successor` takes its place. */
static void retire(wp_catalog *catalog, const wp_entry *entry, wp_snapshot *successor)
{
    wp_snapshot *old = entry->current.snapshot;
    if (old && old != successor) {
        bool is_edit = successor && successor->origin == wp_snapshot_root(old);
        wp_cache_withdraw(&catalog->cache, entry, is_edit);
    }
}

void wp_entry_publish(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                      const wp_box *bounds)
{
    const wp_map_head *head = &entry->current.head;
    bool is_new = head->version != version->head.version || head->exists != version->head.exists;
    if (is_new && head->exists && !bounds) {
        wp_notices_remove(&catalog->notices, entry->id);
    }
    wp_box whole = WP_EMPTY_BOX;
    const wp_snapshot *both[] = {entry->current.snapshot, version->snapshot};
    for (size_t i = 0; i < WP_COUNT(both); i++) {
        if (both[i]) {
            whole = wp_box_union(whole, both[i]->map->bounds);
        }
    }
    bool is_forgotten = wp_version_is_memory_only(&entry->current) && !version->head.exists;
    if (is_forgotten || version->head.version < head->version) {
        wp_spend_versions(&catalog->spent_versions, entry->id, head->version);
    }
    retire(catalog, entry, version->snapshot);
    wp_version_assign(&entry->current, version);
    entry->is_damaged = false;
    wp_catalog_validate(catalog, entry);
    if (is_new) {
        wp_entry_tell_watchers(entry, head, bounds ? *bounds : whole);
    }
}

void wp_catalog_unload(wp_catalog *catalog, wp_entry *entry)
{
    wp_version *both[] = {&entry->current, &entry->latest};
    retire(catalog, entry, NULL);
    for (size_t i = 0; i < WP_COUNT(both); i++) {
        wp_snapshot_release(both[i]->snapshot);
        both[i]->snapshot = NULL;
    }
    entry->pins++;
    wp_catalog_unpin(catalog, entry);
}

void wp_catalog_stop(wp_catalog *catalog)
{
    catalog->is_stopping = true;
    wp_list_remove(&catalog->expiry_timer.link);
    for (size_t i = 0; i < catalog->entries.count; i++) {
        wp_entry_tell_watchers(catalog->entries.items[i], NULL, WP_EMPTY_BOX);
    }
}

void wp_catalog_close(wp_catalog *catalog)
{
    catalog->is_closed = true;
    wp_notices_free(&catalog->notices);
    wp_cache_cancel_all(&catalog->cache);
    wp_list_remove(&catalog->replication_timer.link);
    wp_list_remove(&catalog->expiry_timer.link);
    for (size_t i = catalog->entries.count; i-- > 0;) {
        wp_catalog_unload(catalog, catalog->entries.items[i]);
    }
    if (catalog->entries.count == 0) {
        WP_ARRAY_FREE(&catalog->entries);
    }
}
