#include "engine/writes/ttl.h"

#include "engine/writes/replication.h"

enum {
    LEAST_LEAD_MS = 250,
    MOST_LEAD_MS = 60000
};

uint64_t wp_ttl_date(const wp_catalog *catalog, uint64_t ttl_ms)
{
    uint64_t lead_ms = ttl_ms / 8 < MOST_LEAD_MS ? ttl_ms / 8 + LEAST_LEAD_MS : MOST_LEAD_MS;
    return ttl_ms > 0 && catalog->host->store ? catalog->host->date_ms() + ttl_ms + lead_ms : 0;
}

void wp_ttl_check_by(wp_catalog *catalog, uint64_t due_ns)
{
    wp_timer *timer = &catalog->expiry_timer;
    if (!catalog->is_stopping && !catalog->is_closed) {
        wp_timer_set_by(catalog->host, timer, timer->fire, due_ns);
    }
}

/* A request to move a stored date. */
typedef struct touch_request {
    wp_store_request request;
    wp_catalog *catalog;
    wp_entry *entry; /* The request pins it. */
} touch_request;

static void after_touch(wp_store_request *request)
{
    touch_request *touch = WP_CONTAINER(request, touch_request, request);
    wp_catalog *catalog = touch->catalog;
    if (request->outcome != WP_STORE_DONE && request->outcome != WP_STORE_CONFLICT) {
        /* The store would delete a map that is in use, so the touch is tried again. */
        touch->entry->latest.head.expires_ms = 0;
        wp_ttl_check_by(catalog, catalog->host->now_ns() + WP_EXPIRY_RETRY_MS * WP_NS_PER_MS);
    } else if (request->outcome == WP_STORE_CONFLICT && wp_store_is_shared(catalog)) {
        /* Another replica has written the map, which counts as a use, or the map is gone. */
        touch->entry->kept_until_ns = 0;
        wp_replication_invalidate(catalog, touch->entry);
    }
    wp_catalog_unpin(catalog, touch->entry);
    wp_store_request_free(request);
    wp_free(touch);
}

void wp_ttl_store_date(wp_catalog *catalog, wp_entry *entry)
{
    wp_host *host = catalog->host;
    wp_map_head *head = &entry->latest.head;
    if (!entry->latest.is_stored || head->ttl_ms == 0) {
        return;
    }
    uint64_t now_ns = host->now_ns();
    uint64_t left_ms =
        entry->kept_until_ns > now_ns ? (entry->kept_until_ns - now_ns) / WP_NS_PER_MS : 0;
    if (left_ms == 0 || host->date_ms() + left_ms <= head->expires_ms + 1) {
        return;
    }
    touch_request *touch = WP_NEW(touch_request);
    if (touch) {
        head->expires_ms = wp_ttl_date(catalog, left_ms);
        *touch = (touch_request){
            {WP_STORE_TOUCH, entry->id, head->stamp, *head, .then = after_touch}, catalog, entry};
        entry->pins++;
        host->store->submit(host->store, &touch->request);
    }
}

static void set_due(wp_catalog *catalog, wp_entry *entry, uint64_t left_ms)
{
    entry->due_ns = 0;
    if (entry->current.head.exists && entry->current.head.ttl_ms > 0) {
        entry->due_ns = catalog->host->now_ns() + left_ms * WP_NS_PER_MS;
        wp_ttl_check_by(catalog, entry->due_ns);
    }
}

void wp_ttl_note_use(wp_catalog *catalog, wp_entry *entry)
{
    set_due(catalog, entry, entry->current.head.ttl_ms);
    entry->kept_until_ns = entry->due_ns;
    wp_ttl_store_date(catalog, entry);
}

void wp_ttl_adopt_date(wp_catalog *catalog, wp_entry *entry)
{
    uint64_t date_ms = catalog->host->date_ms();
    uint64_t expires_ms = entry->current.head.expires_ms;
    set_due(catalog, entry, expires_ms > date_ms ? expires_ms - date_ms : 0);
    if (entry->due_ns != 0 && entry->due_ns < entry->kept_until_ns) {
        entry->due_ns = entry->kept_until_ns;
        wp_ttl_store_date(catalog, entry);
    }
}
