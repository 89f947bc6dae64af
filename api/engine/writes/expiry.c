#include "engine/writes/expiry.h"

#include "engine/writes/replication.h"
#include "engine/writes/ttl.h"
#include "engine/writes/write.h"

enum {
    LEAST_PAUSE_MS = 50 /* Between one sweep of the entries and the next. */
};

/* Returns the place of the next entry. A deletion wakes waiters, who may add and remove entries. */
static size_t expire(wp_catalog *catalog, wp_entry *entry, uint64_t now_ns)
{
    entry->pins++;
    entry->due_ns = now_ns + WP_EXPIRY_RETRY_MS * WP_NS_PER_MS;
    if (entry->current.is_stored && wp_store_is_shared(catalog)) {
        wp_replication_invalidate(catalog, entry);
    } else {
        wp_map_write_expire(catalog, entry);
    }
    if (entry->current.head.exists) {
        wp_ttl_check_by(catalog, entry->due_ns);
    }
    size_t next = wp_catalog_after(catalog, entry->id);
    bool will_be_removed = entry->pins == 1 && !entry->current.snapshot;
    wp_catalog_unpin(catalog, entry);
    return will_be_removed ? next - 1 : next;
}

static void sweep(wp_timer *timer)
{
    wp_catalog *catalog = WP_CONTAINER(timer, wp_catalog, expiry_timer);
    uint64_t now_ns = catalog->host->now_ns();
    uint64_t soonest_ns = now_ns + LEAST_PAUSE_MS * WP_NS_PER_MS;
    for (size_t place = 0; place < catalog->entries.count;) {
        wp_entry *entry = catalog->entries.items[place++];
        if (entry->due_ns == 0 || !entry->current.head.exists) {
            continue;
        }
        if (entry->due_ns <= now_ns && wp_entry_is_idle(entry)) {
            place = expire(catalog, entry, now_ns);
        } else {
            wp_ttl_store_date(catalog, entry);
            wp_ttl_check_by(catalog, entry->due_ns > soonest_ns ? entry->due_ns : soonest_ns);
        }
    }
}

void wp_expiry_init(wp_catalog *catalog)
{
    catalog->expiry_timer.fire = sweep;
}
