/* One connection to SQLite, for one thread at a time.
 *
 * As with a writer, a failure is remembered and later statements do nothing, so callers check
 * once, at the end of the transaction. */
#pragma once

#include <sqlite3.h>

#include "store/database.h"

enum {
    WP_SQLITE_LOCK_WAIT_MS = 1000,
    WP_SQLITE_MOST_STATEMENTS = 24
};

/* A zeroed one is closed. */
typedef struct wp_sqlite {
    sqlite3 *handle;
    wp_store_failure failure;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[WP_SQLITE_MOST_STATEMENTS];
} wp_sqlite;

/* A text if it has bytes, or else a number. */
typedef struct wp_sql_value {
    wp_text text;
    uint64_t number;
} wp_sql_value;

#define WP_SQL_VALUES(...) ((const wp_sql_value[]){__VA_ARGS__})

/* Close it even if this fails. */
bool wp_sqlite_connect(wp_sqlite *self, const char *path);
void wp_sqlite_close(wp_sqlite *self);

static inline bool wp_sqlite_is_sound(const wp_sqlite *self)
{
    return self->failure.outcome == WP_STORE_DONE;
}

/* Runs statements that are not worth keeping prepared. False after a failure. */
bool wp_sqlite_script(wp_sqlite *self, const char *sql);

/* Runs one statement with a value for each of its parameters. It is kept prepared under the
 * address of `sql`, which must be static. Returns its first row; NULL if there is none, or after
 * a failure. A row lasts until its statement runs again or the transaction ends. */
sqlite3_stmt *wp_sqlite_run(wp_sqlite *self, const char *sql, const wp_sql_value *values);

/* The row after this one, or NULL. */
sqlite3_stmt *wp_sqlite_next(wp_sqlite *self, sqlite3_stmt *row);

/* With no row, these give 0 and an empty text. */
uint64_t wp_sqlite_number(sqlite3_stmt *row, int column);
wp_text wp_sqlite_text(wp_sqlite *self, sqlite3_stmt *row, int column);

/* Commits, or rolls back if anything has failed. Moves the failure out, and returns whether there
 * was none. */
bool wp_sqlite_end(wp_sqlite *self, wp_store_failure *failure);

/* Makes a failure of a value of errno. Returns false. */
bool wp_fail_on_disk(wp_store_failure *failure, int error);
