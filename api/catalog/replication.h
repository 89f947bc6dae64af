/* Keeping up with others who write to a shared store. For the loop.
 *
 * News makes an entry stale, and a stale entry is loaded again in the background. Queries go on
 * with the version that it has, so they never wait for the store. Whoever must not act on an old
 * version either commits, which the store refuses unless the version is still its own, or has the
 * store asked first (see loading.h). So lost news can delay a version, and do no other harm.
 *
 * A process that keeps writing to a map would win every race for it, since the others must first
 * catch up. So on news that another has lost, it holds its next write back for a moment. */
#pragma once

#include "service.h"

static inline bool wp_store_is_shared(const wp_api *api)
{
    return api->host->store && api->host->store->is_shared;
}

/* Has the store's news come here. Before any load, since none of it matters until then. */
void wp_following_listen(wp_api *api);

static inline bool wp_entry_is_stale(const wp_entry *entry)
{
    return wp_list_node_is_listed(&entry->stale);
}

/* Makes the entry stale, and the next to be looked up. */
void wp_following_doubt(wp_api *api, wp_entry *entry);

/* The same for one whose load has failed: it comes last, and after a pause. */
void wp_following_retry(wp_api *api, wp_entry *entry);

/* Starts what loads it can. */
void wp_following_go_on(wp_api *api);
