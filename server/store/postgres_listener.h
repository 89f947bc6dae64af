/* Notifications of other processes' writes, by LISTEN and NOTIFY.
 *
 * The listener is also the process's health check. After a quiet second it queries the database. If
 * that fails, the server is marked as down until the listener reconnects. Notifications sent
 * meanwhile are lost, and the listener reports that some were missed. */
#pragma once

#include "store/postgres_connection.h"

typedef struct wp_postgres_listener {
    wp_postgres connection;
    int stop_event; /* an eventfd */
    wp_store_failure logged;
} wp_postgres_listener;

/* Every commit after this returns will be notified. Close the listener even if this fails. */
bool wp_postgres_listener_open(wp_postgres_listener *listener, wp_postgres_server *server,
                               wp_store_failure *failure);

/* Accepts a zeroed one. */
void wp_postgres_listener_close(wp_postgres_listener *listener);

/* These implement wp_database's `listen` and `stop_listening`. */
bool wp_postgres_listen(wp_postgres_listener *listener, wp_notification *notification);
void wp_postgres_stop_listening(wp_postgres_listener *listener);

/* Whether any process listens to the database, as each daemon that serves it does. */
bool wp_postgres_has_listeners(wp_postgres *connection);
