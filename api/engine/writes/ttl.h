/* When each map with a ttl is due to expire. expiry.c deletes the maps that are due. Only the loop
 * may call these functions.
 *
 * A map in memory has an exact due time. The store keeps a date too, for when no process has the
 * map in memory. That date is set a little ahead, so that most uses of the map need not move it. */
#pragma once

#include "engine/catalog/catalog.h"

enum {
    WP_EXPIRY_RETRY_MS = 1000
};

/* The date to store for a map that is used now, or 0 if it has no ttl. */
uint64_t wp_ttl_date(const wp_catalog *catalog, uint64_t ttl_ms);

/* Restarts the ttl of the entry's current version. */
void wp_ttl_note_use(wp_catalog *catalog, wp_entry *entry);

/* Takes the due time from the stored date, unless the last use here keeps the map for longer. */
void wp_ttl_adopt_date(wp_catalog *catalog, wp_entry *entry);

/* Moves the stored date on, if the last use here keeps the map beyond it. */
void wp_ttl_store_date(wp_catalog *catalog, wp_entry *entry);

/* Makes sure that the catalog's expiry timer fires by `due_ns`. */
void wp_ttl_check_by(wp_catalog *catalog, uint64_t due_ns);
