/* The reads of api/store.h, on the tables of either database. */
#pragma once

#include "store/outage.h"

/* Inside the caller's transaction; a failure is left in the connection. That may be given a cause
 * with WP_STORE_DONE too, for the log. */
void wp_read_stored(wp_sql *sql, wp_store_request *request, wp_store_time now);

/* The same, in a transaction of its own. */
void wp_read_stored_alone(wp_sql *sql, wp_store_request *request, wp_store_time now,
                          wp_store_failure *failure);

/* Damage spoils no transaction, so work on all the maps can go on without the one that has it.
 * Returns whether that is what the connection's failure is, and if so moves it out. */
bool wp_take_damage(wp_sql *sql, wp_store_failure *damage);
