#include "catalog/catalog.h"

#include "catalog/spaces.h"

enum {
    MAX_ID_BYTES = 128
};

bool wp_check_map_id(const char *id, wp_problem *problem)
{
    size_t length = strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (id[length] == '\0' && length > 0 && length <= MAX_ID_BYTES && id[0] != '.') {
        return true;
    }
    return wp_fail_field(problem, "id", WP_INVALID,
                         "expected a map id of 1 to %d of A-Z a-z 0-9 _ - . that does not start "
                         "with a dot, found \"%.160s\"",
                         MAX_ID_BYTES, id);
}

size_t wp_catalog_after(const wp_catalog *catalog, const char *id)
{
    size_t low = 0;
    size_t high = catalog->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(catalog->entries.items[middle]->id, id) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

wp_entry *wp_catalog_find(const wp_catalog *catalog, const char *id)
{
    size_t after = wp_catalog_after(catalog, id);
    wp_entry *entry = after > 0 ? catalog->entries.items[after - 1] : NULL;
    return entry && strcmp(entry->id, id) == 0 ? entry : NULL;
}

static wp_entry *insert(wp_catalog *catalog, const char *id)
{
    size_t id_size = strlen(id) + 1;
    wp_entry *entry = wp_allocate_zeroed(1, sizeof *entry + id_size);
    if (!entry || !WP_RESERVE(&catalog->entries, 1)) {
        wp_free(entry);
        return NULL;
    }
    memcpy(entry->id, id, id_size);
    wp_list_init(&entry->waiters);
    size_t place = wp_catalog_after(catalog, id);
    wp_entry **entries = catalog->entries.items + place;
    memmove(entries + 1, entries, (catalog->entries.count++ - place) * sizeof(wp_entry *));
    *entries = entry;
    return entry;
}

static void retire(wp_snapshot *snapshot)
{
    if (snapshot) {
        wp_spaces_cancel_unwanted(snapshot);
        wp_snapshot_release(snapshot);
    }
}

wp_entry *wp_catalog_publish(wp_catalog *catalog, const char *id, wp_snapshot *snapshot)
{
    wp_entry *entry = wp_catalog_find(catalog, id);
    entry = entry ? entry : insert(catalog, id);
    if (entry) {
        wp_snapshot *old = entry->snapshot;
        entry->snapshot = wp_snapshot_retain(snapshot);
        entry->version++;
        retire(old);
        wp_wake(&entry->waiters, WP_OK);
    }
    return entry;
}

void wp_catalog_delete(wp_catalog *catalog, wp_entry *entry)
{
    size_t after = wp_catalog_after(catalog, entry->id);
    wp_entry **entries = catalog->entries.items + after;
    memmove(entries - 1, entries, (catalog->entries.count-- - after) * sizeof(wp_entry *));
    wp_wake(&entry->waiters, WP_OK);
    retire(entry->snapshot);
    wp_free(entry);
}

void wp_catalog_free(wp_catalog *catalog)
{
    while (catalog->entries.count > 0) {
        wp_catalog_delete(catalog, WP_LAST(&catalog->entries));
    }
    WP_ARRAY_FREE(&catalog->entries);
}
