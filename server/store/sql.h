/* One connection to an SQL database of either kind, for one thread at a time. Maps are read and
 * written through this, so both stores keep the same rules by the same code.
 *
 * As with a writer, a failure is remembered and later statements do nothing, so callers check
 * once, at the end of the transaction. */
#pragma once

#include "store/failure.h"

enum {
    WP_STORE_FORMAT = 2, /* the version that this release writes */
    WP_SQL_MOST_STATEMENTS = 48,
    WP_SQL_MOST_VALUES = 14
};

/* A text if it has bytes, or else a number. */
typedef struct wp_sql_value {
    wp_text text;
    uint64_t number;
} wp_sql_value;

/* The parameters ?1, ?2 and so on. SQLite passes over those after the last that it is asked for. */
typedef struct wp_sql_values {
    const wp_sql_value *items;
    size_t count;
} wp_sql_values;

#define WP_SQL_VALUES(...)                                                                         \
    ((wp_sql_values){(const wp_sql_value[]){__VA_ARGS__},                                          \
                     sizeof((const wp_sql_value[]){__VA_ARGS__}) / sizeof(wp_sql_value)})
#define WP_SQL_NO_VALUES ((wp_sql_values){0})

typedef struct wp_sql wp_sql;
typedef struct wp_sql_row wp_sql_row;

/* A statement is kept prepared under its address, so it must be static. */
typedef struct wp_sql_dialect {
    /* Starts a transaction whose reads all see one moment. */
    void (*begin_reading)(wp_sql *sql);
    /* Commits, or rolls back if anything has failed. Moves the failure out, and returns whether
     * there was none. */
    bool (*end)(wp_sql *sql, wp_store_failure *failure);

    /* Runs a statement, or queues it until the next query or the end of the transaction. */
    void (*run)(wp_sql *sql, const char *statement, wp_sql_values values);
    /* The first row; NULL if there is none, or after a failure. A row lasts until the next one, or
     * until its statement runs again or the transaction ends. */
    wp_sql_row *(*query)(wp_sql *sql, const char *statement, wp_sql_values values);
    wp_sql_row *(*next)(wp_sql *sql, wp_sql_row *row);
    /* A null is 0, or an empty text. */
    uint64_t (*number)(wp_sql_row *row, int column);
    wp_text (*text)(wp_sql *sql, wp_sql_row *row, int column);
    bool (*is_null)(wp_sql_row *row, int column);

    /* The statements that differ. */
    const char *list;      /* up to ?2 records of maps that exist, after the id ?1 */
    const char *add_edits; /* to the map ?1 the items ?2, which follow stamp ?3 and checksum ?4 */

    /* For a shared database; otherwise NULL. */
    const char *find_many;   /* the records of the ids in ?1, which has spaces between them */
    const char *edits_since; /* of the map ?1, since stamp ?2: items, and the checksum before */
    /* Notifies the other processes, if the transaction commits. */
    void (*announce)(wp_sql *sql, const wp_notification *notification);
} wp_sql_dialect;

struct wp_sql {
    const wp_sql_dialect *dialect;
    wp_store_failure failure;
    bool is_format_1; /* true only for an old store that is opened to be copied */
};

static inline bool wp_sql_is_sound(const wp_sql *sql)
{
    return sql->failure.outcome == WP_STORE_DONE;
}

#define WP_SQL_RUN(sql, statement, ...)                                                            \
    (sql)->dialect->run(sql, statement, WP_SQL_VALUES(__VA_ARGS__))

#define WP_SQL_QUERY(sql, statement, ...)                                                          \
    (sql)->dialect->query(sql, statement, WP_SQL_VALUES(__VA_ARGS__))

/* Fails if the text could not be written in full. */
static inline void wp_sql_check_copy(wp_sql *sql, const wp_writer *copy)
{
    if (copy->fault != WP_WRITER_SOUND) {
        wp_store_fail_for_memory(&sql->failure);
    }
}

/* For a dialect's `end`. */
static inline bool wp_sql_take_failure(wp_sql *sql, wp_store_failure *failure)
{
    *failure = sql->failure;
    sql->failure = (wp_store_failure){0};
    return failure->outcome == WP_STORE_DONE;
}
