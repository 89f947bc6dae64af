/* Bringing the maps of an older format up to date, in either database. */
#pragma once

#include "store/sql.h"

/* Runs in a transaction that writes, on tables that are up to date already and hold rows of format
 * version 1. A failure is left in the connection. What is damaged stays as it is. */
void wp_migrate_format_1(wp_sql *sql);
