/* Maps as rows of SQLite's tables. Each of these runs inside its caller's transaction, and leaves
 * its failure in the connection; see wp_database for what they do. */
#pragma once

#include "store/sqlite_connection.h"

void wp_sqlite_read(wp_sqlite *self, wp_store_request *request, uint64_t date_ms);
wp_store_outcome wp_sqlite_write(wp_sqlite *self, const wp_store_request *request);
bool wp_sqlite_clear_expired(wp_sqlite *self, uint64_t date_ms);
