/* Hearing of others' writes, by LISTEN and NOTIFY.
 *
 * The listener also keeps watch for the whole process. When it has heard nothing for a while it
 * asks whether the database is there, and from when it is not until it has connected again, the
 * site is down. What was announced meanwhile is lost, and it says so. */
#pragma once

#include "store/postgres_connection.h"

typedef struct wp_postgres_listener {
    wp_postgres connection;
    int stop_bell; /* an eventfd */
    wp_store_failure logged;
} wp_postgres_listener;

/* All that is committed after this returns will be heard of. Close it even if it fails. */
bool wp_postgres_listener_open(wp_postgres_listener *self, wp_postgres_site *site,
                               wp_store_failure *failure);

/* Accepts a zeroed one. */
void wp_postgres_listener_close(wp_postgres_listener *self);

/* As a database's `listen` and `stop_listening`. */
bool wp_postgres_listen(wp_postgres_listener *self, wp_store_news *news);
void wp_postgres_stop_listening(wp_postgres_listener *self);

/* Whether any process listens to the database, as each daemon that serves it does. */
bool wp_postgres_has_listeners(wp_postgres *connection);
