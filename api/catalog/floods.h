/* The cache of one snapshot's distance fields, and the bound on all floods that are running.
 *
 * A field is spread once, however many wait for it, and goes on when they give up: see demand.h. */
#pragma once

#include "catalog/snapshot.h"
#include "jobs/continuation.h"
#include "search/floods/flood.h"
#include "service.h"

/* All that a field depends on. */
typedef struct wp_flood_key {
    wp_space_key space_key;
    wp_writer text;
} wp_flood_key;

bool wp_flood_keys_equal(const wp_flood_key *a, const wp_flood_key *b);

/* A flood while it is stepped. Any thread, one at a time. A zeroed one is empty. */
typedef struct wp_running_flood {
    wp_flood *flood;
    size_t counted_bytes;
} wp_running_flood;

/* Steps it, and counts its memory with that of the others. */
wp_status wp_running_flood_step(wp_running_flood *running, wp_api *api, uint64_t expansions);

void wp_running_flood_free(wp_running_flood *running, wp_api *api);

/* The rest are for the loop. */

/* Sets `flood` to a reference to the finished field, and returns true. Or it parks the continuation
 * while the field is spread, and returns false; for that it takes over `begun`, if nobody else has
 * begun it. If that is empty too, it returns true with NULL. */
bool wp_floods_get(wp_snapshot *snapshot, const wp_flood_key *key, wp_running_flood *begun,
                   const wp_flood **flood, wp_continuation *continuation, wp_stage *again);

/* Drops those that were last used before then. Also for the snapshot's own end, on any thread. */
void wp_floods_drop(wp_snapshot *snapshot, uint64_t before_ns);
