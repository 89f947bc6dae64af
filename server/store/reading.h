/* The reads of api/store.h, on the tables of either database. */
#pragma once

#include "store/outage.h"

/* Runs inside the caller's transaction, and leaves any failure in the connection. A failure with
 * the outcome WP_STORE_DONE and a cause is a warning for the log. */
void wp_read_stored(wp_sql *sql, wp_store_request *request, wp_store_time now);

/* The same, in a transaction of its own. */
void wp_read_stored_alone(wp_sql *sql, wp_store_request *request, wp_store_time now,
                          wp_store_failure *failure);

/* If the connection's failure is damage to one map, moves the failure to `damage` and returns true.
 * Such damage does not abort the transaction, so work on the other maps can go on. */
bool wp_take_damage(wp_sql *sql, wp_store_failure *damage);
