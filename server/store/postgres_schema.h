/* The store's tables in PostgreSQL, which are in the schema "waypost". A failure is left in the
 * connection. */
#pragma once

#include "store/postgres_connection.h"

/* Makes the tables, or brings them up to date, in a transaction that writes. Any number of
 * processes may do so at once. */
void wp_postgres_migrate(wp_postgres *connection);

/* Fails unless there are tables. */
void wp_postgres_check_exists(wp_postgres *connection);

/* Fails if a newer release has migrated them. */
bool wp_postgres_check_format(wp_postgres *connection);

/* Keeps all other writers out until the transaction ends, and then checks the format. */
bool wp_postgres_lock(wp_postgres *connection);
