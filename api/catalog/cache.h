/* Keeping maps and their spaces within the host's `cache_bytes`. For the loop.
 *
 * Fields go first, then indexes, then spaces, and then stored maps, the least recently used first;
 * but what has been idle for a while goes before anything that is in use, which would only come
 * straight back. A map that is in memory alone never goes. */
#pragma once

#include "service.h"

/* Notes that a map is wanted. */
void wp_cache_note_use(wp_api *api, wp_entry *entry, uint64_t now_ns);

/* Nothing is dropped between these two, so that those who are woken can take what they waited for.
 * The second then drops what it must. */
void wp_cache_hold(wp_api *api);
void wp_cache_let_go(wp_api *api);

/* Drops what it must, unless the cache is held. */
void wp_cache_trim(wp_api *api);

/* How many of `bytes` the cache can spare, once it has dropped what has long been idle. */
size_t wp_cache_spare(wp_api *api, size_t bytes);

/* Makes room for a version that is to follow the entry's latest, or refuses it. */
bool wp_cache_admit(wp_api *api, const wp_entry *entry, const wp_version *version,
                    wp_problem *problem);
