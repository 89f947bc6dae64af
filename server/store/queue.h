/* Implements api/store.h by queueing requests for threads that use a blocking database.
 *
 * One thread reads, so that reads never wait for a commit. A second does group commit: all writes
 * that arrived during its last commit become one transaction, and share one flush of the disk. That
 * thread also records that the store is being served (see outage.h), and clears expired maps. A
 * shared database has a third thread, which waits for other processes' notifications. */
#pragma once

#include <uv.h>

#include "store/database.h"

typedef struct wp_store_clock {
    uint64_t (*date_ms)(void); /* since 1970; any thread */
    uint64_t clear_every_ms;   /* service is recorded five times as often */
} wp_store_clock;

/* Takes the database over, even if it fails: then the cause is logged and the result is NULL.
 * The store keeps the loop running only while it has requests. */
wp_store *wp_store_start(uv_loop_t *loop, wp_database *database, wp_store_clock clock);

void wp_store_write_metrics(const wp_store *store, wp_writer *out);

/* Every request must have been answered, and the loop must run once more. Accepts NULL. */
void wp_store_stop(wp_store *store);
