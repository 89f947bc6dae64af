#include "catalog/expiry.h"

#include "catalog/commit.h"
#include "catalog/replication.h"

enum {
    LEAST_LEAD_MS = 250,
    MOST_LEAD_MS = 60000,
    LEAST_PAUSE_MS = 50, /* between looks at all the entries */
    RETRY_MS = 1000
};

uint64_t wp_expiry_date(const wp_api *api, uint64_t ttl_ms)
{
    uint64_t lead_ms = ttl_ms / 8 < MOST_LEAD_MS ? ttl_ms / 8 + LEAST_LEAD_MS : MOST_LEAD_MS;
    return ttl_ms > 0 && api->host->store ? api->host->date_ms() + ttl_ms + lead_ms : 0;
}

static void ring(wp_timer *timer);

static void ring_by(wp_api *api, uint64_t due_ns)
{
    if (!atomic_load(&api->is_stopping) && !api->catalog.is_closed) {
        wp_timer_set_by(api->host, &api->catalog.expiry, ring, due_ns);
    }
}

typedef struct touch {
    wp_store_request request;
    wp_api *api;
    wp_entry *entry; /* pinned */
} touch;

/* The store would clear a map that is in use, so a failure is tried again. */
static void after_touch(wp_store_request *request)
{
    touch *own = WP_CONTAINER(request, touch, request);
    wp_api *api = own->api;
    if (request->outcome != WP_STORE_DONE && request->outcome != WP_STORE_CONFLICT) {
        own->entry->latest.head.expires_ms = 0;
        ring_by(api, api->host->now_ns() + RETRY_MS * WP_NS_PER_MS);
    } else if (request->outcome == WP_STORE_CONFLICT && wp_store_is_shared(api)) {
        /* It has been written since, which is a use too, or is gone for all the others. */
        own->entry->kept_until_ns = 0;
        wp_following_doubt(api, own->entry);
    }
    wp_catalog_unpin(&api->catalog, own->entry);
    wp_store_request_free(request);
    wp_free(own);
}

/* Moves the store's date on, if the last use keeps the map for longer. */
static void store_date(wp_api *api, wp_entry *entry)
{
    wp_map_head *head = &entry->latest.head;
    if (!entry->latest.is_stored || head->ttl_ms == 0) {
        return;
    }
    uint64_t now_ns = api->host->now_ns();
    uint64_t left_ms =
        entry->kept_until_ns > now_ns ? (entry->kept_until_ns - now_ns) / WP_NS_PER_MS : 0;
    touch *own =
        left_ms > 0 && api->host->date_ms() + left_ms > head->expires_ms + 1 ? WP_NEW(touch) : NULL;
    if (own) {
        head->expires_ms = wp_expiry_date(api, left_ms);
        *own = (touch){
            {WP_STORE_TOUCH, entry->id, head->stamp, *head, .then = after_touch}, api, entry};
        entry->pins++;
        api->host->store->submit(api->host->store, &own->request);
    }
}

static void ring(wp_timer *timer)
{
    wp_api *api = WP_CONTAINER(timer, wp_api, catalog.expiry);
    wp_catalog *catalog = &api->catalog;
    uint64_t now_ns = api->host->now_ns();
    uint64_t soonest_ns = now_ns + LEAST_PAUSE_MS * WP_NS_PER_MS;
    /* A deletion wakes others, who may add and remove entries. */
    for (size_t place = 0; place < catalog->entries.count;) {
        wp_entry *entry = catalog->entries.items[place++];
        if (entry->due_ns == 0 || !entry->current.head.exists) {
            continue;
        }
        if (entry->due_ns > now_ns || !wp_entry_is_quiet(entry)) {
            store_date(api, entry);
            ring_by(api, entry->due_ns > soonest_ns ? entry->due_ns : soonest_ns);
            continue;
        }
        entry->pins++;
        entry->due_ns = now_ns + RETRY_MS * WP_NS_PER_MS;
        if (entry->current.is_stored && wp_store_is_shared(api)) {
            wp_following_doubt(api, entry);
        } else {
            wp_commit_expiry(api, entry);
        }
        if (entry->current.head.exists) {
            ring_by(api, entry->due_ns);
        }
        place =
            wp_catalog_after(catalog, entry->id) - (entry->pins == 1 && !entry->current.snapshot);
        wp_catalog_unpin(catalog, entry);
    }
}

static void set_due(wp_api *api, wp_entry *entry, uint64_t left_ms)
{
    bool has_ttl = entry->current.head.exists && entry->current.head.ttl_ms > 0;
    entry->due_ns = has_ttl ? api->host->now_ns() + left_ms * WP_NS_PER_MS : 0;
    if (has_ttl) {
        ring_by(api, entry->due_ns);
    }
}

void wp_expiry_note_use(wp_api *api, wp_entry *entry)
{
    set_due(api, entry, entry->current.head.ttl_ms);
    entry->kept_until_ns = entry->due_ns;
    store_date(api, entry);
}

void wp_expiry_adopt(wp_api *api, wp_entry *entry)
{
    uint64_t date_ms = api->host->date_ms();
    uint64_t expires_ms = entry->current.head.expires_ms;
    set_due(api, entry, expires_ms > date_ms ? expires_ms - date_ms : 0);
    if (entry->due_ns != 0 && entry->due_ns < entry->kept_until_ns) {
        entry->due_ns = entry->kept_until_ns;
        store_date(api, entry);
    }
}
