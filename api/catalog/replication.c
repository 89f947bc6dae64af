#include "catalog/replication.h"

#include "catalog/loading.h"

enum {
    MOST_FINDING = 8, /* so that catching up does not keep requests from the store */
    BUSY_PAUSE_MS = 5,
    FAILURE_PAUSE_MS = 250
};

static void ring(wp_timer *timer)
{
    wp_following_go_on(WP_CONTAINER(timer, wp_api, catalog.follow_timer));
}

void wp_following_go_on(wp_api *api)
{
    wp_catalog *catalog = &api->catalog;
    if (catalog->is_closed || wp_list_is_empty(&catalog->stale)) {
        return;
    }
    uint64_t now_ns = api->host->now_ns();
    WP_LIST_EACH (link, &catalog->stale) {
        wp_entry *entry = WP_CONTAINER(link, wp_entry, stale);
        if (now_ns < catalog->follow_after_ns || catalog->finding_count >= MOST_FINDING) {
            break;
        }
        if (wp_entry_is_quiet(entry)) {
            wp_load_start(api, entry);
        }
    }
    uint64_t due_ns = now_ns < catalog->follow_after_ns ? catalog->follow_after_ns
                                                        : now_ns + BUSY_PAUSE_MS * WP_NS_PER_MS;
    if (!wp_list_is_empty(&catalog->stale)) {
        wp_timer_set_by(api->host, &catalog->follow_timer, ring, due_ns);
    }
}

static void put_first(wp_catalog *catalog, wp_entry *entry)
{
    wp_list_remove(&entry->stale);
    wp_list_insert(catalog->stale.next, &entry->stale);
}

void wp_following_doubt(wp_api *api, wp_entry *entry)
{
    put_first(&api->catalog, entry);
    wp_following_go_on(api);
}

void wp_following_retry(wp_api *api, wp_entry *entry)
{
    wp_list_remove(&entry->stale);
    wp_list_insert(&api->catalog.stale, &entry->stale);
    api->catalog.follow_after_ns = api->host->now_ns() + FAILURE_PAUSE_MS * WP_NS_PER_MS;
}

/* Returns whether the news makes the entry stale. */
static bool consider(wp_entry *entry, const wp_store_news *news)
{
    const wp_version *current = &entry->current;
    if (news->kind == WP_NEWS_CONTESTED) {
        entry->must_yield |= entry->has_won;
        return entry->has_won;
    }
    bool is_deletion = news->kind == WP_NEWS_DELETED;
    if (current->is_stored && news->version + is_deletion <= current->head.version) {
        return false;
    }
    entry->was_deleted |= is_deletion && current->is_stored;
    entry->has_won = entry->must_yield = false;
    return true;
}

static void hear(void *listener, const wp_store_news *news)
{
    wp_api *api = listener;
    wp_catalog *catalog = &api->catalog;
    catalog->follow_after_ns = 0;
    if (news->kind == WP_NEWS_MISSED) {
        /* That leaves the most recently used at the front. */
        WP_LIST_EACH (link, &catalog->by_use) {
            put_first(catalog, WP_CONTAINER(link, wp_entry, by_use));
        }
        wp_following_go_on(api);
        return;
    }
    wp_entry *entry = wp_catalog_find(catalog, news->id);
    if (entry && consider(entry, news)) {
        wp_following_doubt(api, entry);
        if (news->kind != WP_NEWS_CONTESTED) {
            wp_load_hurry(entry);
        }
    }
}

void wp_following_listen(wp_api *api)
{
    if (wp_store_is_shared(api)) {
        api->host->store->hear = hear;
        api->host->store->listener = api;
    }
}
