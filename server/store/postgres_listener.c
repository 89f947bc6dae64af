#include "store/postgres_listener.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "log.h"
#include "store/postgres_schema.h"

enum {
    QUIET_MS = 1000,
    RECONNECT_MS = 200
};

/* Each listener holds the advisory lock with this key, which is "WAYS". */
#define PRESENCE_KEY "1463900499"

bool wp_postgres_has_listeners(wp_postgres *connection)
{
    return wp_postgres_ask(connection,
                           "SELECT 1 FROM pg_locks JOIN pg_database ON database = pg_database.oid"
                           " WHERE datname = current_database() AND locktype = 'advisory'"
                           " AND objid = " PRESENCE_KEY " LIMIT 1") != 0;
}

static bool subscribe(wp_postgres *connection)
{
    if (wp_postgres_connect(connection)) {
        connection->sql.dialect->run(
            &connection->sql, "SELECT pg_advisory_lock_shared(" PRESENCE_KEY ")", WP_SQL_NO_VALUES);
        connection->sql.dialect->query(&connection->sql, "LISTEN " WP_POSTGRES_CHANNEL,
                                       WP_SQL_NO_VALUES);
    }
    return wp_postgres_check_format(connection);
}

bool wp_postgres_listener_open(wp_postgres_listener *listener, wp_postgres_server *server,
                               wp_store_failure *failure)
{
    wp_postgres_init(&listener->connection, server);
    listener->stop_event = eventfd(0, EFD_CLOEXEC);
    if (listener->stop_event < 0) {
        return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "%s", strerror(errno));
    }
    return subscribe(&listener->connection) ||
           wp_sql_take_failure(&listener->connection.sql, failure);
}

void wp_postgres_listener_close(wp_postgres_listener *listener)
{
    wp_postgres_close(&listener->connection);
    if (listener->connection.server && listener->stop_event >= 0) {
        close(listener->stop_event);
    }
}

void wp_postgres_stop_listening(wp_postgres_listener *listener)
{
    eventfd_write(listener->stop_event, 1);
}

/* A notification is a signature, a kind, a version and an id, separated by spaces. One that cannot
 * be parsed counts as missed. Returns false for a notification that this process sent. */
static bool read_notification(const char *text, const wp_postgres_server *server,
                              wp_notification *notification)
{
    char *rest = NULL;
    uint64_t signature = strtoull(text, &rest, 10);
    uint64_t kind = strtoull(rest, &rest, 10);
    uint64_t version = strtoull(rest, &rest, 10);
    *notification = (wp_notification){.kind = WP_NOTIFY_MISSED};
    if (*rest == ' ' && kind < WP_NOTIFY_MISSED) {
        *notification = (wp_notification){(wp_notification_kind)kind, version};
        snprintf(notification->id, sizeof notification->id, "%s", rest + 1);
    }
    return signature != server->signature;
}

/* False if none has come. */
static bool take_notification(wp_postgres *connection, wp_notification *notification)
{
    for (PGnotify *heard = PQnotifies(connection->handle); heard;
         heard = PQnotifies(connection->handle)) {
        bool is_wanted = read_notification(heard->extra, connection->server, notification);
        PQfreemem(heard);
        if (is_wanted) {
            return true;
        }
    }
    return false;
}

/* Marks the server as down, and logs the cause unless it was the last one logged. */
static void mark_down(wp_postgres_listener *listener)
{
    wp_postgres_server *server = listener->connection.server;
    wp_store_failure failure;
    wp_sql_take_failure(&listener->connection.sql, &failure);
    wp_postgres_close(&listener->connection);
    server->is_down = true;
    server->outages++;
    if (strcmp(failure.cause, listener->logged.cause) != 0) {
        wp_log("store: %s; trying again", failure.cause);
        listener->logged = failure;
    }
}

bool wp_postgres_listen(wp_postgres_listener *listener, wp_notification *notification)
{
    wp_postgres *connection = &listener->connection;
    while (!take_notification(connection, notification)) {
        struct pollfd watched[] = {{listener->stop_event, POLLIN, 0},
                                   {PQsocket(connection->handle), POLLIN, 0}};
        int ready = poll(watched, WP_COUNT(watched), connection->handle ? QUIET_MS : RECONNECT_MS);
        if (watched[0].revents != 0) {
            return false;
        }
        if (!connection->handle && subscribe(connection)) {
            connection->server->is_down = false;
            listener->logged = (wp_store_failure){0};
            wp_log("store: the database is back");
            *notification = (wp_notification){.kind = WP_NOTIFY_MISSED};
            return true;
        }
        if (!connection->handle || !wp_sql_is_sound(&connection->sql) ||
            !(ready > 0 ? wp_postgres_receive(connection) : wp_postgres_check_format(connection))) {
            mark_down(listener);
        }
    }
    return true;
}
