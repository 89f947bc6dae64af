#include "store/sqlite.h"

#include "base/memory.h"
#include "base/status.h"
#include "store/sqlite_file.h"
#include "store/sqlite_maps.h"

typedef struct sqlite_database {
    wp_database database;
    wp_sqlite_file file;
} sqlite_database;

static wp_sqlite_file *file_of(wp_database *database)
{
    return &WP_CONTAINER(database, sqlite_database, database)->file;
}

static void read_request(wp_database *database, wp_store_request *request, uint64_t date_ms,
                         wp_store_failure *failure)
{
    wp_sqlite *reader = &file_of(database)->reader;
    wp_sqlite_run(reader, "BEGIN", NULL);
    wp_sqlite_read(reader, request, date_ms);
    wp_sqlite_end(reader, failure);
}

static bool begin(wp_database *database, wp_store_failure *failure)
{
    wp_sqlite *writer = &file_of(database)->writer;
    wp_sqlite_run(writer, "BEGIN IMMEDIATE", NULL);
    return wp_sqlite_is_sound(writer) || wp_sqlite_end(writer, failure);
}

static wp_store_outcome write_request(wp_database *database, const wp_store_request *request)
{
    return wp_sqlite_write(&file_of(database)->writer, request);
}

static bool clear_expired(wp_database *database, uint64_t date_ms)
{
    return wp_sqlite_clear_expired(&file_of(database)->writer, date_ms);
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

wp_database *wp_sqlite_open(const char *path, wp_store_failure *failure)
{
    sqlite_database *self = WP_NEW(sqlite_database);
    if (!self) {
        wp_store_fail(failure, WP_STORE_UNAVAILABLE, "%s", wp_status_message(WP_NO_MEMORY));
        return NULL;
    }
    if (!wp_sqlite_file_open(&self->file, path, failure)) {
        wp_free(self);
        return NULL;
    }
    self->database =
        (wp_database){read_request, begin, write_request, clear_expired, commit, close_database};
    return &self->database;
}
