#include "store/sqlite_connection.h"

#include <errno.h>

#include "store/map_record.h"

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
static bool check(wp_sqlite *connection, int code)
{
    int error = errno;
    wp_store_failure *failure = &connection->sql.failure;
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
                             sqlite3_errmsg(connection->handle));
    default:
        if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && error != 0) {
            return wp_fail_on_disk(failure, error);
        }
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "the store failed (%s)",
                             sqlite3_errstr(code));
    }
}

static wp_sqlite *sqlite_of(wp_sql *sql)
{
    return WP_CONTAINER(sql, wp_sqlite, sql);
}

static sqlite3_stmt *prepare(wp_sqlite *connection, const char *text)
{
    for (size_t i = 0; i < WP_COUNT(connection->prepared); i++) {
        sqlite3_stmt **statement = &connection->prepared[i].statement;
        errno = 0;
        if (!connection->prepared[i].text &&
            check(connection, sqlite3_prepare_v3(connection->handle, text, -1,
                                                 SQLITE_PREPARE_PERSISTENT, statement, NULL))) {
            connection->prepared[i].text = text;
        }
        if (connection->prepared[i].text == text || !connection->prepared[i].text) {
            return *statement;
        }
    }
    check(connection, SQLITE_MISUSE);
    return NULL;
}

/* A wp_sql_row is a pointer to its statement. */
static wp_sql_row *next(wp_sql *sql, wp_sql_row *row)
{
    errno = 0;
    int code = wp_sql_is_sound(sql) ? sqlite3_step((sqlite3_stmt *)row) : SQLITE_DONE;
    return check(sqlite_of(sql), code) && code == SQLITE_ROW ? row : NULL;
}

static wp_sql_row *query(wp_sql *sql, const char *text, wp_sql_values values)
{
    wp_sqlite *connection = sqlite_of(sql);
    sqlite3_stmt *statement = wp_sql_is_sound(sql) ? prepare(connection, text) : NULL;
    if (!statement) {
        return NULL;
    }
    sqlite3_reset(statement);
    for (int i = 0; i < (int)values.count && i < sqlite3_bind_parameter_count(statement); i++) {
        wp_sql_value value = values.items[i];
        check(connection, value.text.bytes
                              ? sqlite3_bind_text64(statement, i + 1, value.text.bytes,
                                                    value.text.length, SQLITE_STATIC, SQLITE_UTF8)
                              : sqlite3_bind_int64(statement, i + 1, (sqlite3_int64)value.number));
    }
    return next(sql, (wp_sql_row *)statement);
}

static void run(wp_sql *sql, const char *text, wp_sql_values values)
{
    query(sql, text, values);
}

static uint64_t number(wp_sql_row *row, int column)
{
    return (uint64_t)sqlite3_column_int64((sqlite3_stmt *)row, column);
}

static wp_text text(wp_sql *sql, wp_sql_row *row, int column)
{
    const char *bytes = sqlite3_column_blob((sqlite3_stmt *)row, column);
    if (bytes) {
        return (wp_text){bytes, (size_t)sqlite3_column_bytes((sqlite3_stmt *)row, column)};
    }
    if (sqlite3_errcode(sqlite_of(sql)->handle) == SQLITE_NOMEM) {
        check(sqlite_of(sql), SQLITE_NOMEM);
    }
    return (wp_text){"", 0};
}

static bool is_null(wp_sql_row *row, int column)
{
    return sqlite3_column_type((sqlite3_stmt *)row, column) == SQLITE_NULL;
}

static void begin_reading(wp_sql *sql)
{
    run(sql, "BEGIN", WP_SQL_NO_VALUES);
}

static bool end(wp_sql *sql, wp_store_failure *failure)
{
    wp_sqlite *connection = sqlite_of(sql);
    for (size_t i = 0; i < WP_COUNT(connection->prepared); i++) {
        sqlite3_reset(connection->prepared[i].statement);
    }
    run(sql, "COMMIT", WP_SQL_NO_VALUES);
    if (!sqlite3_get_autocommit(connection->handle)) {
        sqlite3_exec(connection->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    return wp_sql_take_failure(sql, failure);
}

static const wp_sql_dialect dialect = {
    .begin_reading = begin_reading,
    .end = end,
    .run = run,
    .query = query,
    .next = next,
    .number = number,
    .text = text,
    .is_null = is_null,
    .list = "SELECT " WP_RECORD_COLUMNS " FROM maps INDEXED BY maps_that_exist"
            " WHERE id > ?1 AND base IS NOT NULL ORDER BY id LIMIT ?2",
    .add_edits = "INSERT INTO edits (map, items) VALUES (?1, ?2)",
};

bool wp_sqlite_connect(wp_sqlite *connection, const char *path)
{
    connection->sql.dialect = &dialect;
    errno = 0;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    return check(connection, sqlite3_open_v2(path, &connection->handle, flags, NULL)) &&
           check(connection, sqlite3_busy_timeout(connection->handle, WP_SQLITE_LOCK_WAIT_MS)) &&
           /* A secure delete writes as much as it deletes, which a full disk has no room for. */
           wp_sqlite_script(connection, "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
                                        "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON");
}

void wp_sqlite_close(wp_sqlite *connection)
{
    for (size_t i = 0; i < WP_COUNT(connection->prepared); i++) {
        sqlite3_finalize(connection->prepared[i].statement);
    }
    sqlite3_close(connection->handle);
    *connection = (wp_sqlite){0};
}

bool wp_sqlite_script(wp_sqlite *connection, const char *script)
{
    errno = 0;
    return wp_sql_is_sound(&connection->sql) &&
           check(connection, sqlite3_exec(connection->handle, script, NULL, NULL, NULL));
}

uint64_t wp_sqlite_ask(wp_sqlite *connection, const char *statement)
{
    wp_sql_row *row = query(&connection->sql, statement, WP_SQL_NO_VALUES);
    uint64_t answer = row ? number(row, 0) : 0;
    sqlite3_reset((sqlite3_stmt *)row);
    return answer;
}
