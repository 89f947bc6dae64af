/* The database that is a schema in PostgreSQL, which any number of processes may share. */
#include "store/database.h"

#include <uv.h>

#include "base/memory.h"
#include "store/postgres_listener.h"
#include "store/postgres_schema.h"

typedef struct postgres_database {
    wp_database database;
    wp_postgres_server server;
    wp_postgres reader;
    wp_postgres writer;
    wp_postgres_listener listener;
} postgres_database;

static postgres_database *postgres_of(wp_database *database)
{
    return WP_CONTAINER(database, postgres_database, database);
}

static bool commit(wp_database *database, wp_store_failure *failure)
{
    return database->writer->dialect->end(database->writer, failure);
}

static bool begin(wp_database *database, wp_store_failure *failure)
{
    wp_postgres *writer = &postgres_of(database)->writer;
    wp_postgres_begin(writer, true);
    return wp_postgres_lock(writer) || commit(database, failure);
}

static bool listen_for_notification(wp_database *database, wp_notification *notification)
{
    return wp_postgres_listen(&postgres_of(database)->listener, notification);
}

static void stop_listening(wp_database *database)
{
    wp_postgres_stop_listening(&postgres_of(database)->listener);
}

static void close_database(wp_database *database)
{
    postgres_database *postgres = postgres_of(database);
    wp_postgres_close(&postgres->reader);
    wp_postgres_close(&postgres->writer);
    wp_postgres_listener_close(&postgres->listener);
    wp_free(postgres);
}

static bool open_to_read(wp_postgres *reader, wp_store_failure *failure)
{
    if (wp_postgres_connect(reader)) {
        wp_postgres_begin(reader, false);
        wp_postgres_check_exists(reader);
        wp_postgres_check_format(reader);
    }
    return reader->sql.dialect->end(&reader->sql, failure);
}

static bool open_to_write(postgres_database *postgres, wp_store_failure *failure)
{
    uint64_t random = 0;
    int error = uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    if (error != 0) {
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "%s", uv_strerror(error));
    }
    postgres->server.signature = random >> 2; /* to stay within a bigint */
    if (wp_postgres_connect(&postgres->writer)) {
        wp_postgres_begin(&postgres->writer, true);
        wp_postgres_migrate(&postgres->writer);
        postgres->database.was_served = wp_postgres_has_listeners(&postgres->writer);
    }
    return commit(&postgres->database, failure) &&
           wp_postgres_listener_open(&postgres->listener, &postgres->server, failure);
}

wp_database *wp_postgres_open(const char *url, wp_database_options options,
                              wp_store_failure *failure)
{
    if (!wp_postgres_check_url(url, failure)) {
        return NULL;
    }
    postgres_database *postgres = WP_NEW(postgres_database);
    if (!postgres) {
        wp_store_fail_for_memory(failure);
        return NULL;
    }
    postgres->server.url = url;
    postgres->server.timeout_ms = options.timeout_ms;
    wp_postgres_init(&postgres->reader, &postgres->server);
    wp_postgres_init(&postgres->writer, &postgres->server);
    postgres->database =
        (wp_database){&postgres->reader.sql,   &postgres->writer.sql, begin,         commit,
                      listen_for_notification, stop_listening,        close_database};
    if (options.is_read_only ? open_to_read(&postgres->reader, failure)
                             : open_to_write(postgres, failure)) {
        return &postgres->database;
    }
    close_database(&postgres->database);
    return NULL;
}
