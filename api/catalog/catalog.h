/* The maps, by id. A zeroed catalog is empty. The loop alone may use it. */
#pragma once

#include "catalog/snapshot.h"

typedef struct wp_entry {
    uint64_t version;
    wp_snapshot *snapshot;
    wp_link waiters; /* strands, woken by each new version and by deletion */
    char id[];
} wp_entry;

typedef struct wp_catalog {
    WP_ARRAY(wp_entry *) entries; /* in the order of their ids */
} wp_catalog;

bool wp_check_map_id(const char *id, wp_problem *problem);

/* NULL if there is none. */
wp_entry *wp_catalog_find(const wp_catalog *catalog, const char *id);

/* The place of the first entry whose id comes after `id`. */
size_t wp_catalog_after(const wp_catalog *catalog, const char *id);

/* Makes `snapshot` the map's next version, and takes a reference to it. NULL, with nothing
 * changed, when memory runs out. */
wp_entry *wp_catalog_publish(wp_catalog *catalog, const char *id, wp_snapshot *snapshot);

void wp_catalog_delete(wp_catalog *catalog, wp_entry *entry);

void wp_catalog_free(wp_catalog *catalog);
