/* Replication keeps up with the other processes that write to a shared store. Only the loop may
 * call these functions.
 *
 * A notification from the store makes an entry stale, and a stale entry is loaded again in the
 * background. Queries go on with the version that the entry has, so they never wait for the store.
 * A request that must not act on an old version either commits, which the store refuses if the
 * version has moved on, or has the store asked first. So a lost notification can delay a version,
 * but can do no other harm.
 *
 * A process that keeps writing to a map would win every race for it, because the others must first
 * catch up. So when the last writer hears that another has lost a race, it holds its own next write
 * back for a moment: see wp_contention. */
#pragma once

#include "engine/catalog/catalog.h"

static inline bool wp_store_is_shared(const wp_catalog *catalog)
{
    return catalog->host->store && catalog->host->store->is_shared;
}

/* Subscribes to the store's notifications. None of them matters until the first load. */
void wp_replication_listen(wp_catalog *catalog);

static inline bool wp_entry_is_stale(const wp_entry *entry)
{
    return wp_list_node_is_listed(&entry->stale);
}

/* Makes the entry stale, and the next to be loaded. */
void wp_replication_invalidate(wp_catalog *catalog, wp_entry *entry);

/* Makes an entry whose load has failed stale again. It is loaded last, and after a pause. */
void wp_replication_retry(wp_catalog *catalog, wp_entry *entry);

/* Starts the loads of stale entries that can start now, and sets a timer for the others. */
void wp_replication_poll(wp_catalog *catalog);
