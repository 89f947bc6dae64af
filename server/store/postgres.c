#include "store/postgres.h"

#include <uv.h>

#include "base/memory.h"
#include "store/postgres_news.h"
#include "store/postgres_schema.h"

typedef struct postgres_database {
    wp_database database;
    wp_postgres_site site;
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

static bool listen_for_news(wp_database *database, wp_store_news *news)
{
    return wp_postgres_listen(&postgres_of(database)->listener, news);
}

static void stop_listening(wp_database *database)
{
    wp_postgres_stop_listening(&postgres_of(database)->listener);
}

static void close_database(wp_database *database)
{
    postgres_database *self = postgres_of(database);
    wp_postgres_close(&self->reader);
    wp_postgres_close(&self->writer);
    wp_postgres_listener_close(&self->listener);
    wp_free(self);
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

static bool open_to_write(postgres_database *self, wp_store_failure *failure)
{
    uint64_t random = 0;
    int error = uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    if (error != 0) {
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "%s", uv_strerror(error));
    }
    self->site.signature = random >> 2; /* to stay within a bigint */
    if (wp_postgres_connect(&self->writer)) {
        wp_postgres_begin(&self->writer, true);
        wp_postgres_migrate(&self->writer);
        self->database.was_served = wp_postgres_has_listeners(&self->writer);
    }
    return commit(&self->database, failure) &&
           wp_postgres_listener_open(&self->listener, &self->site, failure);
}

wp_database *wp_postgres_open(const char *url, wp_database_options options,
                              wp_store_failure *failure)
{
    if (!wp_postgres_check_url(url, failure)) {
        return NULL;
    }
    postgres_database *self = WP_NEW(postgres_database);
    if (!self) {
        wp_store_fail_for_memory(failure);
        return NULL;
    }
    self->site.url = url;
    self->site.timeout_ms = options.timeout_ms;
    wp_postgres_init(&self->reader, &self->site);
    wp_postgres_init(&self->writer, &self->site);
    self->database = (wp_database){&self->reader.sql, &self->writer.sql, begin,         commit,
                                   listen_for_news,   stop_listening,    close_database};
    if (options.is_read_only ? open_to_read(&self->reader, failure)
                             : open_to_write(self, failure)) {
        return &self->database;
    }
    close_database(&self->database);
    return NULL;
}
