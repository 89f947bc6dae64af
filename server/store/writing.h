/* The writes of api/store.h, on the tables of either database. Each of these runs between the
 * database's `begin` and `commit`, and leaves its failure in the connection. */
#pragma once

#include "store/sql.h"

/* Writes the first `most` of a list of requests, or as many as there are, and returns how many.
 * Each gets WP_STORE_DONE as its outcome, or a refusal that has changed nothing. */
size_t wp_write_stored(wp_sql *sql, wp_list_node *requests, size_t most);

/* Writes a map whole, as WP_STORE_FIND gave it, over the one with its `expected_stamp`. */
wp_store_outcome wp_write_found(wp_sql *sql, wp_store_request *found);

/* Clears some of the maps that have expired. True if there may be more. */
bool wp_clear_expired(wp_sql *sql, uint64_t date_ms);
