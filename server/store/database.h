/* The blocking database behind a store (api/store.h). One thread reads, another writes and a third
 * may listen, so a database has a connection for each. */
#pragma once

#include "store/sql.h"

typedef struct wp_database wp_database;

typedef struct wp_database_options {
    bool is_read_only;   /* it must exist, is not migrated, and has only its reader */
    uint64_t timeout_ms; /* how long a database across a network may be silent */
} wp_database_options;

struct wp_database {
    wp_sql *reader; /* see reading.h */
    wp_sql *writer; /* see writing.h */

    /* On the writing thread. No other writer runs between these two. Whatever fails after `begin`
     * is reported by `commit`, which has then undone the whole transaction, unless it is in doubt.
     */
    bool (*begin)(wp_database *database, wp_store_failure *failure);
    bool (*commit)(wp_database *database, wp_store_failure *failure);

    /* Both are NULL unless other processes share the database. `listen` waits for a notification on
     * the listening thread. It returns false once any thread has called `stop_listening`. */
    bool (*listen)(wp_database *database, wp_notification *notification);
    void (*stop_listening)(wp_database *database);

    /* Call this after the threads have ended. */
    void (*close)(wp_database *database);

    bool was_served; /* another process was serving the database when this one opened it */
};

/* Checks that a location is a file's path or a PostgreSQL URL. If it is neither, logs an error that
 * names the flag or argument `what`. */
bool wp_check_location(const char *location, const char *what);

/* What to call a location in the log. A URL may hold a password, so it is never repeated. */
const char *wp_location_name(const char *location);

/* NULL on failure. */
wp_database *wp_database_open(const char *location, wp_database_options options,
                              wp_store_failure *failure);

/* `path` is always a file's name, whatever SQLite would make of it. NULL on failure. */
wp_database *wp_sqlite_open(const char *path, wp_database_options options,
                            wp_store_failure *failure);

/* The URL must outlast the database. NULL on failure, whose cause holds no password. */
wp_database *wp_postgres_open(const char *url, wp_database_options options,
                              wp_store_failure *failure);
