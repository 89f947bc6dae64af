/* The store's SQLite file: its ownership, its schema, and its space on the disk.
 *
 * Commits go to a write-ahead log, which checkpoints copy into the file. If the file had no room
 * for them, the log could never be emptied, and not even a delete could be written. So the file is
 * grown before each commit, and a little space is always reserved for the log. */
#pragma once

#include <limits.h>

#include "store/sqlite_connection.h"

typedef struct wp_sqlite_file {
    wp_sqlite reader;
    wp_sqlite writer;
    /* Only the writing thread uses the members below. */
    int descriptor; /* its lock keeps other daemons out */
    char log_path[PATH_MAX + sizeof "-wal"];
    uint64_t page_bytes;
    int empty_log_at; /* in pages */
} wp_sqlite_file;

/* Creates the file if there is none, and brings its schema up to date. A file that is refused is
 * left unchanged, and needs no closing. A read-only open takes no lock, so a daemon may be using
 * the file. */
bool wp_sqlite_file_open(wp_sqlite_file *file, const char *path, bool is_read_only,
                         wp_store_failure *failure);

void wp_sqlite_file_close(wp_sqlite_file *file);

/* Ends the writer's transaction, as its dialect's `end` does. */
bool wp_sqlite_file_commit(wp_sqlite_file *file, wp_store_failure *failure);
