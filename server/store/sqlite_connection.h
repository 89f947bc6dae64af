/* A connection to SQLite. */
#pragma once

#include <sqlite3.h>

#include "store/sql.h"

enum {
    WP_SQLITE_LOCK_WAIT_MS = 1000
};

/* A zeroed one is closed. */
typedef struct wp_sqlite {
    wp_sql sql;
    sqlite3 *handle;
    struct {
        const char *text;
        sqlite3_stmt *statement;
    } prepared[WP_SQL_MOST_STATEMENTS];
} wp_sqlite;

/* Close it even if this fails. */
bool wp_sqlite_connect(wp_sqlite *connection, const char *path);
void wp_sqlite_close(wp_sqlite *connection);

/* Runs statements that are not worth keeping prepared. False after a failure. */
bool wp_sqlite_script(wp_sqlite *connection, const char *script);

/* The number that a static statement gives; 0 after a failure. */
uint64_t wp_sqlite_ask(wp_sqlite *connection, const char *statement);

/* Records the failure that a value of errno stands for. Returns false. */
bool wp_fail_on_disk(wp_store_failure *failure, int error);
