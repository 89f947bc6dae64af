/* Keeps the memory that the process holds close to the memory that it uses.
 *
 * The C library keeps what is freed. Thousands of small, lasting forks lie scattered among the
 * scratch memory of the builds that made them, so the gaps between them come to as much again as
 * the cache, and each thread's heap has gaps of its own. Once the process is larger than its cache,
 * the pages of those gaps are given back to the system whenever they have grown. */
#pragma once

#include "pool.h"

/* Only the loop's thread uses these members, except where a comment says otherwise. */
typedef struct wp_resident {
    uv_check_t check;
    wp_pool *pool;
    size_t cache_bytes;
    size_t idle_bytes;         /* resident at the start */
    size_t least_unused_bytes; /* since the last trim; a worker writes it during a trim */
    uint64_t next_check_ms;    /* by the loop's clock */
    wp_task trim;
} wp_resident;

void wp_resident_watch(wp_resident *resident, wp_pool *pool, size_t cache_bytes);
