#include "store/sqlite_connection.h"

#include <errno.h>

bool wp_fail_on_disk(wp_store_failure *failure, int error)
{
    char buffer[64];
    const char *words = strerror_r(error, buffer, sizeof buffer);
    if (error == ENOSPC || error == EDQUOT || error == EFBIG) {
        return wp_store_fail(failure, WP_STORE_FULL, "the store's disk is full (%s)", words);
    }
    return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "the store's file cannot be used (%s)",
                         words);
}

/* SQLite has a code for ENOSPC in a write, but calls other lacks of space I/O errors, and does not
 * keep the errno of a commit. So errno is cleared before each call, and read here. */
static bool check(wp_sqlite *self, int code)
{
    int error = errno;
    wp_store_failure *failure = &self->failure;
    switch (code) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return true;
    case SQLITE_FULL:
        return wp_fail_on_disk(failure, ENOSPC);
    case SQLITE_BUSY:
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE,
                             "the store is locked by another program");
    case SQLITE_READONLY:
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "the store or its folder is read-only");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_CONSTRAINT: /* an index disagrees with its table */
    case SQLITE_ERROR:      /* a table or a column is missing */
        return wp_store_fail(failure, WP_STORE_DAMAGED, "the store is damaged (%s)",
                             sqlite3_errmsg(self->handle));
    default:
        if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && error != 0) {
            return wp_fail_on_disk(failure, error);
        }
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "the store failed (%s)",
                             sqlite3_errstr(code));
    }
}

bool wp_sqlite_connect(wp_sqlite *self, const char *path)
{
    errno = 0;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    return check(self, sqlite3_open_v2(path, &self->handle, flags, NULL)) &&
           check(self, sqlite3_busy_timeout(self->handle, WP_SQLITE_LOCK_WAIT_MS)) &&
           /* A secure delete writes as much as it deletes, which a full disk has no room for. */
           wp_sqlite_script(self, "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
                                  "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON");
}

void wp_sqlite_close(wp_sqlite *self)
{
    for (size_t i = 0; i < WP_COUNT(self->prepared); i++) {
        sqlite3_finalize(self->prepared[i].statement);
    }
    sqlite3_close(self->handle);
    *self = (wp_sqlite){0};
}

bool wp_sqlite_script(wp_sqlite *self, const char *sql)
{
    errno = 0;
    return wp_sqlite_is_sound(self) &&
           check(self, sqlite3_exec(self->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(wp_sqlite *self, const char *sql)
{
    for (size_t i = 0; i < WP_COUNT(self->prepared); i++) {
        sqlite3_stmt **statement = &self->prepared[i].statement;
        errno = 0;
        if (!self->prepared[i].sql &&
            check(self, sqlite3_prepare_v3(self->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                           statement, NULL))) {
            self->prepared[i].sql = sql;
        }
        if (self->prepared[i].sql == sql || !self->prepared[i].sql) {
            return *statement;
        }
    }
    check(self, SQLITE_MISUSE);
    return NULL;
}

sqlite3_stmt *wp_sqlite_run(wp_sqlite *self, const char *sql, const wp_sql_value *values)
{
    sqlite3_stmt *statement = wp_sqlite_is_sound(self) ? prepare(self, sql) : NULL;
    if (!statement) {
        return NULL;
    }
    sqlite3_reset(statement);
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++) {
        wp_text text = values[i].text;
        check(self, text.bytes
                        ? sqlite3_bind_text64(statement, i + 1, text.bytes, text.length,
                                              SQLITE_STATIC, SQLITE_UTF8)
                        : sqlite3_bind_int64(statement, i + 1, (sqlite3_int64)values[i].number));
    }
    return wp_sqlite_next(self, statement);
}

sqlite3_stmt *wp_sqlite_next(wp_sqlite *self, sqlite3_stmt *row)
{
    errno = 0;
    int code = wp_sqlite_is_sound(self) ? sqlite3_step(row) : SQLITE_DONE;
    return check(self, code) && code == SQLITE_ROW ? row : NULL;
}

uint64_t wp_sqlite_number(sqlite3_stmt *row, int column)
{
    return row ? (uint64_t)sqlite3_column_int64(row, column) : 0;
}

wp_text wp_sqlite_text(wp_sqlite *self, sqlite3_stmt *row, int column)
{
    const char *bytes = row ? sqlite3_column_blob(row, column) : NULL;
    if (bytes) {
        return (wp_text){bytes, (size_t)sqlite3_column_bytes(row, column)};
    }
    if (sqlite3_errcode(self->handle) == SQLITE_NOMEM) {
        check(self, SQLITE_NOMEM);
    }
    return (wp_text){"", 0};
}

bool wp_sqlite_end(wp_sqlite *self, wp_store_failure *failure)
{
    for (size_t i = 0; i < WP_COUNT(self->prepared); i++) {
        sqlite3_reset(self->prepared[i].statement);
    }
    wp_sqlite_run(self, "COMMIT", NULL);
    if (!sqlite3_get_autocommit(self->handle)) {
        sqlite3_exec(self->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    *failure = self->failure;
    self->failure = (wp_store_failure){0};
    return failure->outcome == WP_STORE_DONE;
}
