#include "engine/writes/replication.h"

#include "engine/writes/loading.h"

enum {
    MOST_FINDING = 8, /* Catching up must leave the store time for requests. */
    BUSY_PAUSE_MS = 5,
    FAILURE_PAUSE_MS = 250
};

static void poll_on_timer(wp_timer *timer)
{
    wp_replication_poll(WP_CONTAINER(timer, wp_catalog, replication_timer));
}

void wp_replication_poll(wp_catalog *catalog)
{
    if (catalog->is_closed || wp_list_is_empty(&catalog->stale)) {
        return;
    }
    uint64_t now_ns = catalog->host->now_ns();
    WP_LIST_EACH (link, &catalog->stale) {
        wp_entry *entry = WP_CONTAINER(link, wp_entry, stale);
        if (now_ns < catalog->replicate_after_ns || catalog->finding_count >= MOST_FINDING) {
            break;
        }
        if (wp_entry_is_idle(entry)) {
            wp_load_start(catalog, entry);
        }
    }
    uint64_t due_ns = now_ns < catalog->replicate_after_ns ? catalog->replicate_after_ns
                                                           : now_ns + BUSY_PAUSE_MS * WP_NS_PER_MS;
    if (!wp_list_is_empty(&catalog->stale)) {
        wp_timer_set_by(catalog->host, &catalog->replication_timer, poll_on_timer, due_ns);
    }
}

static void put_first(wp_catalog *catalog, wp_entry *entry)
{
    wp_list_remove(&entry->stale);
    wp_list_insert(catalog->stale.next, &entry->stale);
}

void wp_replication_invalidate(wp_catalog *catalog, wp_entry *entry)
{
    put_first(catalog, entry);
    wp_replication_poll(catalog);
}

void wp_replication_retry(wp_catalog *catalog, wp_entry *entry)
{
    wp_list_remove(&entry->stale);
    wp_list_insert(&catalog->stale, &entry->stale);
    catalog->replicate_after_ns = catalog->host->now_ns() + FAILURE_PAUSE_MS * WP_NS_PER_MS;
}

/* Returns whether the notification makes the entry stale. */
static bool note_notification(wp_entry *entry, const wp_notification *notification)
{
    const wp_version *current = &entry->current;
    if (notification->kind == WP_NOTIFY_CONTESTED) {
        if (entry->contention == WP_LAST_WRITER) {
            entry->contention = WP_YIELDING;
        }
        return entry->contention == WP_YIELDING;
    }
    /* A deletion keeps the number of the version that it deletes. */
    bool is_deletion = notification->kind == WP_NOTIFY_DELETED;
    bool is_old = is_deletion ? notification->version < current->head.version
                              : notification->version <= current->head.version;
    if (current->is_stored && is_old) {
        return false;
    }
    entry->was_deleted |= is_deletion && current->is_stored;
    entry->contention = WP_NOT_LAST_WRITER;
    return true;
}

static void hear(void *listener, const wp_notification *notification)
{
    wp_catalog *catalog = listener;
    catalog->replicate_after_ns = 0;
    if (notification->kind == WP_NOTIFY_MISSED) {
        /* This order leaves the most recently used entry at the front. */
        WP_LIST_EACH (link, &catalog->by_use) {
            put_first(catalog, WP_CONTAINER(link, wp_entry, by_use));
        }
        wp_replication_poll(catalog);
        return;
    }
    wp_entry *entry = wp_catalog_find(catalog, notification->id);
    if (entry && note_notification(entry, notification)) {
        wp_replication_invalidate(catalog, entry);
        if (notification->kind != WP_NOTIFY_CONTESTED) {
            wp_load_hurry(entry);
        }
    }
}

void wp_replication_listen(wp_catalog *catalog)
{
    if (wp_store_is_shared(catalog)) {
        catalog->host->store->hear = hear;
        catalog->host->store->listener = catalog;
    }
}
