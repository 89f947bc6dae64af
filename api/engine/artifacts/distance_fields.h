/* Distance fields as artifacts, and the bound on the memory of all floods that are running.
 *
 * A query begins the flood itself, since it alone can read its goals. It then hands the flood to
 * the cache, which runs it to its end on the workers. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/catalog/snapshot.h"
#include "search/floods/flood.h"

/* A flood while it is stepped, on one thread at a time. A zeroed one is empty. */
typedef struct wp_running_flood {
    wp_flood *flood;
    size_t counted_bytes; /* its part of the cache's `flood_bytes` */
} wp_running_flood;

/* Steps the flood. Fails if all running floods together hold more than searches may. */
wp_status wp_running_flood_step(wp_running_flood *running, wp_cache *cache, uint64_t expansions);

void wp_running_flood_free(wp_running_flood *running, wp_cache *cache);

/* All that a distance field depends on: its space, and the query's other options as text. */
typedef struct wp_flood_key {
    wp_space_key space_key;
    wp_writer text;
} wp_flood_key;

bool wp_flood_keys_equal(const wp_flood_key *a, const wp_flood_key *b);

typedef struct wp_field_request {
    const wp_flood_key *key;
    /* The flood that would make the field, or an empty one. It is taken over if it is needed. */
    wp_running_flood *begun;
    uint64_t arrived_ns;
    wp_requester requester;
} wp_field_request;

/* Returns false if the requester has been parked until the field is built. Otherwise `field` is a
 * reference to the finished field, or NULL if no flood was begun or memory ran out. On the loop. */
bool wp_distance_field_get(wp_cache *cache, wp_snapshot *snapshot, const wp_field_request *request,
                           const wp_flood **field);
