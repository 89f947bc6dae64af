/* A connection to PostgreSQL.
 *
 * Statements are pipelined: they cross the network together, when a query needs its rows or the
 * transaction ends. No wait is without a limit. Any error from the server closes the connection,
 * which undoes its transaction, and the next transaction makes a new one. */
#pragma once

#include <libpq-fe.h>
#include <stdatomic.h>

#include "store/sql.h"

#define WP_POSTGRES_CHANNEL "waypost"

/* What a process's connections to one database have in common. */
typedef struct wp_postgres_server {
    const char *url;
    uint64_t timeout_ms;
    /* Any thread may use the members below. */
    atomic_bool is_down;          /* so that requests fail at once, not each after its own wait */
    atomic_uint_fast64_t outages; /* a connection from before the last one is not trusted */
    /* Marks this process's notifications, so that it can ignore them. It changes after a commit
     * whose outcome is unknown, because the process then needs to hear whether that commit
     * happened. */
    atomic_uint_fast64_t signature;
} wp_postgres_server;

typedef struct wp_postgres_statement {
    const char *text;
    PGresult *result; /* of its last query in this transaction */
    int row;
} wp_postgres_statement;

typedef struct wp_postgres {
    wp_sql sql;
    wp_postgres_server *server;
    PGconn *handle; /* NULL while it is closed */
    uint64_t outages;
    bool is_writing;
    size_t queued_count; /* of results to come */
    size_t queued_bytes;
    wp_postgres_statement prepared[WP_SQL_MOST_STATEMENTS];
    /* A failure that took long to appear is repeated, until `retry_at_ns`, to the requests that
     * queued behind it. */
    wp_store_failure slow_failure;
    uint64_t retry_at_ns;
} wp_postgres;

/* Checks that libpq can parse the URL, and would not mistake part of a password for a host or a
 * name, which its error messages quote. */
bool wp_postgres_check_url(const char *url, wp_store_failure *failure);

void wp_postgres_init(wp_postgres *connection, wp_postgres_server *server);

/* Call this outside a transaction. The cause of a failure names the server and the user. */
bool wp_postgres_connect(wp_postgres *connection);
void wp_postgres_close(wp_postgres *connection);

/* Connects if it must, and starts a transaction. */
void wp_postgres_begin(wp_postgres *connection, bool is_writing);

/* The number that a static statement gives; 0 if it gives none, or after a failure. */
uint64_t wp_postgres_ask(wp_postgres *connection, const char *statement);

/* Takes in what the server has sent unasked. False if the connection has been lost. */
bool wp_postgres_receive(wp_postgres *connection);
