/* The database that is one SQLite file. */
#include "store/database.h"

#include "base/memory.h"
#include "store/sqlite_file.h"

typedef struct sqlite_database {
    wp_database database;
    wp_sqlite_file file;
} sqlite_database;

static wp_sqlite_file *file_of(wp_database *database)
{
    return &WP_CONTAINER(database, sqlite_database, database)->file;
}

static bool begin(wp_database *database, wp_store_failure *failure)
{
    wp_sql *writer = database->writer;
    writer->dialect->run(writer, "BEGIN IMMEDIATE", WP_SQL_NO_VALUES);
    return wp_sql_is_sound(writer) || writer->dialect->end(writer, failure);
}

static bool commit(wp_database *database, wp_store_failure *failure)
{
    return wp_sqlite_file_commit(file_of(database), failure);
}

static void close_database(wp_database *database)
{
    wp_sqlite_file_close(file_of(database));
    wp_free(WP_CONTAINER(database, sqlite_database, database));
}

wp_database *wp_sqlite_open(const char *path, wp_database_options options,
                            wp_store_failure *failure)
{
    sqlite_database *sqlite = WP_NEW(sqlite_database);
    if (!sqlite) {
        wp_store_fail_for_memory(failure);
        return NULL;
    }
    if (!wp_sqlite_file_open(&sqlite->file, path, options.is_read_only, failure)) {
        wp_free(sqlite);
        return NULL;
    }
    sqlite->database = (wp_database){&sqlite->file.reader.sql, &sqlite->file.writer.sql, begin,
                                     commit, .close = close_database};
    return &sqlite->database;
}
