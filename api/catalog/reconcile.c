#include "catalog/reconcile.h"

#include "catalog/expiry.h"
#include "catalog/indexing.h"
#include "catalog/replication.h"

static void adopt(wp_api *api, wp_entry *entry, const wp_version *version, const wp_box *bounds)
{
    const wp_map_head *old = &entry->current.head;
    if (old->stamp != version->head.stamp || old->exists != version->head.exists) {
        entry->rollback_count++; /* a write that is being prepared must start again */
        entry->has_won = false;
        if (entry->was_deleted && !bounds) {
            wp_entry_tell_watchers(entry, &(wp_map_head){0}, WP_EMPTY_BOX);
        }
        entry->was_deleted &= bounds != NULL;
    }
    wp_entry_publish(&api->catalog, entry, version, bounds);
    wp_version_assign(&entry->latest, version);
    entry->is_known = true;
}

void wp_adopt_head(wp_api *api, wp_entry *entry, const wp_map_head *head)
{
    wp_version version = entry->current;
    bool has_same_stamp = version.head.stamp == head->stamp;
    bool is_same = has_same_stamp && version.is_stored == head->exists;
    if (wp_version_is_memory_only(&version) && !head->exists) {
        version.head.stamp = head->stamp;
        version.head.version =
            head->version > version.head.version ? head->version : version.head.version;
    } else if (version.snapshot && has_same_stamp && !head->exists &&
               entry->kept_until_ns > api->host->now_ns()) {
        /* The store let it expire for want of word that it is in use. The next write brings it
         * whole. */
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
    adopt(api, entry, &version, NULL);
    entry->is_damaged = is_damaged;
    if (version.is_stored && (!is_same || wp_store_is_shared(api))) {
        wp_expiry_adopt(api, entry);
    }
}

void wp_adopt_version(wp_api *api, wp_entry *entry, const wp_version *version, const wp_box *bounds)
{
    if (!bounds) {
        entry->kept_until_ns = 0;
    }
    adopt(api, entry, version, bounds);
    wp_expiry_adopt(api, entry);
    wp_indexing_note_version(api, entry, bounds != NULL);
}
