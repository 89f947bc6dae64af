/* A database under a store: it does what api/store.h asks, and blocks while it does. One thread
 * reads and another writes, so a database has a connection for each. */
#pragma once

#include "store.h"

typedef struct wp_store_failure {
    wp_store_outcome outcome; /* WP_STORE_DONE while there is none */
    char cause[sizeof((wp_store_request *)NULL)->cause];
} wp_store_failure;

typedef struct wp_database wp_database;

struct wp_database {
    /* On the reading thread. It may give a cause with WP_STORE_DONE too, for the log. */
    void (*read)(wp_database *database, wp_store_request *request, uint64_t date_ms,
                 wp_store_failure *failure);

    /* On the writing thread. Whatever fails after `begin` is reported by `commit`, which then
     * undoes the whole transaction. */
    bool (*begin)(wp_database *database, wp_store_failure *failure);
    /* Returns WP_STORE_DONE, or a refusal that has changed nothing. */
    wp_store_outcome (*write)(wp_database *database, const wp_store_request *request);
    /* Clears some of the maps that have expired. True if there may be more. */
    bool (*clear_expired)(wp_database *database, uint64_t date_ms);
    bool (*commit)(wp_database *database, wp_store_failure *failure);

    /* Once both threads have ended. */
    void (*close)(wp_database *database);
};

/* Keeps the first failure, and ignores those that follow from it. Returns false. */
WP_PRINTF(3, 4)
bool wp_store_fail(wp_store_failure *failure, wp_store_outcome outcome, const char *format, ...);
