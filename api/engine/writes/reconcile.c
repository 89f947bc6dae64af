#include "engine/writes/reconcile.h"

#include "engine/catalog/indexing.h"
#include "engine/writes/replication.h"
#include "engine/writes/ttl.h"

static void adopt(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                  const wp_box *bounds)
{
    const wp_map_head *old = &entry->current.head;
    if (old->stamp != version->head.stamp || old->exists != version->head.exists) {
        entry->epoch++; /* A write that is being prepared must start again. */
        if (entry->contention == WP_LAST_WRITER) {
            entry->contention = WP_NOT_LAST_WRITER;
        }
        if (entry->was_deleted && !bounds) {
            wp_entry_tell_watchers(entry, &(wp_map_head){0}, WP_EMPTY_BOX);
            entry->was_deleted = false;
        }
    }
    wp_version_assign(&entry->latest, version);
    wp_entry_publish(catalog, entry, version, bounds);
    entry->trust = WP_ENTRY_TRUSTED;
}

void wp_reconcile_head(wp_catalog *catalog, wp_entry *entry, const wp_map_head *head)
{
    wp_version version = entry->current;
    bool has_same_stamp = version.head.stamp == head->stamp;
    bool is_same = has_same_stamp && version.is_stored == head->exists;
    if (wp_version_is_memory_only(&version) && !head->exists) {
        /* The map stays in memory, and a later commit must follow the store's tombstone. */
        version.head.stamp = head->stamp;
        if (head->version > version.head.version) {
            version.head.version = head->version;
        }
    } else if (version.snapshot && has_same_stamp && !head->exists &&
               entry->kept_until_ns > catalog->host->now_ns()) {
        /* The store let the map expire, because it did not hear that the map is in use here. The
         * next write stores the whole map again. */
        version.log_room_bytes = 0;
        version.head.expires_ms = 0;
        is_same = true;
    } else if (is_same) {
        version.head.expires_ms = head->expires_ms;
    } else {
        version = (wp_version){.head = *head, .is_stored = head->exists};
        entry->kept_until_ns = 0;
    }
    bool is_damaged = is_same && entry->is_damaged;
    adopt(catalog, entry, &version, NULL);
    entry->is_damaged = is_damaged;
    if (version.is_stored && (!is_same || wp_store_is_shared(catalog))) {
        wp_ttl_adopt_date(catalog, entry);
    }
}

void wp_reconcile_version(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                          const wp_box *bounds)
{
    if (!bounds) {
        entry->kept_until_ns = 0;
    }
    adopt(catalog, entry, version, bounds);
    wp_ttl_adopt_date(catalog, entry);
    wp_indexing_note_version(catalog, entry, bounds != NULL);
}
