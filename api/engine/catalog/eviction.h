/* Keeps maps and their artifacts within the host's `cache_bytes`. For the loop.
 *
 * Distance fields are evicted first, then indexes, then spaces, and then stored maps, those of the
 * least recently used map first. But whatever has been idle for a while goes before anything that
 * is in use, which would only come straight back. A map that is in memory only is never evicted. */
#pragma once

#include "engine/catalog/catalog.h"

/* Notes that a map is wanted. */
void wp_catalog_note_use(wp_catalog *catalog, wp_entry *entry, uint64_t now_ns);

/* The `evict` of a catalog's cache. */
void wp_catalog_evict(wp_cache *cache);

/* How many of `bytes` the cache can spare, once it has evicted what has long been idle. */
size_t wp_catalog_spare_bytes(wp_catalog *catalog, size_t bytes);

/* Makes room for a version that is to follow the entry's latest, or refuses that version. */
bool wp_catalog_admit(wp_catalog *catalog, const wp_entry *entry, const wp_version *version,
                      wp_problem *problem);
