#include "store/postgres_connection.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <uv.h>

#include "base/assert.h"
#include "engine/tasks/host.h"
#include "store/map_record.h"

enum {
    BIGINT_TYPE = 20,
    BINARY_FORMAT = 1,
    STATEMENT_BYTES = 2048,
    BACK_OFF_MS = 100,
    STORED_BYTES_PER_MS = 5000 /* the least that a working server takes in */
};

static const char unreachable[] = "the database cannot be reached";

/* Prepared statements keep their plans, so those must suit tables of any size. Locks time out
 * before the client does, which gives the better message, and a writer that has frozen or vanished
 * loses its lock before those who wait for it give up. */
static const char settings[] =
    "SELECT set_config('search_path', 'waypost', false),"
    " set_config('plan_cache_mode', 'force_generic_plan', false),"
    " set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),"
    " set_config('lock_timeout', (?1 * 4 / 5)::text, false),"
    " set_config('idle_in_transaction_session_timeout', (?1 * 3 / 5)::text, false),"
    " set_config('tcp_keepalives_idle', (?1 / 1000 + 1)::text, false),"
    " set_config('tcp_keepalives_interval', '1', false),"
    " set_config('tcp_user_timeout', (?1 * 2)::text, false),"
    " set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'),"
    " false)";

static wp_postgres *postgres_of(wp_sql *sql)
{
    return WP_CONTAINER(sql, wp_postgres, sql);
}

bool wp_postgres_check_url(const char *url, wp_store_failure *failure)
{
    const char *authority = strstr(url, "//") + 2;
    const char *last_at = strrchr(authority, '@');
    /* libpq's error message is not asked for, since it may quote the password. */
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_sound = options && (!last_at || last_at == authority + strcspn(authority, "@/?"));
    PQconninfoFree(options);
    return is_sound ||
           wp_store_fail(
               failure, WP_STORE_UNAVAILABLE,
               "expected postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTIONS, with only "
               "libpq's options, and any @ / ? & or %% in a value percent-encoded");
}

static void forget_results(wp_postgres *connection)
{
    for (size_t i = 0; i < WP_COUNT(connection->prepared); i++) {
        PQclear(connection->prepared[i].result);
        connection->prepared[i].result = NULL;
    }
}

/* Closes the connection. Rows that have been read stay valid until the transaction ends. */
static void disconnect(wp_postgres *connection)
{
    PQfinish(connection->handle);
    connection->handle = NULL;
    connection->queued_count = connection->queued_bytes = 0;
}

void wp_postgres_close(wp_postgres *connection)
{
    disconnect(connection);
    forget_results(connection);
    memset(connection->prepared, 0, sizeof connection->prepared);
}

static bool fail(wp_postgres *connection, wp_store_outcome outcome, const char *what,
                 const char *detail)
{
    int length = (int)strcspn(detail, "\n");
    wp_store_fail(&connection->sql.failure, outcome, length > 0 ? "%s (%.*s)" : "%s", what, length,
                  detail);
    disconnect(connection);
    return false;
}

static bool fail_as_lost(wp_postgres *connection, wp_store_outcome outcome)
{
    return fail(connection, outcome, "the connection to the database was lost", "");
}

static void back_off(wp_postgres *connection)
{
    connection->slow_failure = connection->sql.failure;
    connection->slow_failure.outcome = WP_STORE_UNAVAILABLE;
    connection->retry_at_ns = uv_hrtime() + BACK_OFF_MS * WP_NS_PER_MS;
}

/* An error of severity ERROR has undone the transaction. After a worse one the outcome is
 * unknown. */
static bool fail_with_result(wp_postgres *connection, const PGresult *result,
                             wp_store_outcome if_lost)
{
    const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!severity || !state || !detail || strcmp(severity, "ERROR") != 0) {
        return fail_as_lost(connection, if_lost);
    }
    if (strcmp(state, "53100") == 0) {
        return fail(connection, WP_STORE_FULL, "the store's disk is full", detail);
    }
    if (strcmp(state, "55P03") == 0) {
        fail(connection, WP_STORE_UNAVAILABLE, "the store is locked by another program", "");
        back_off(connection);
        return false;
    }
    return fail(connection, WP_STORE_UNAVAILABLE, "the database refused", detail);
}

bool wp_postgres_receive(wp_postgres *connection)
{
    return PQconsumeInput(connection->handle) || fail_as_lost(connection, WP_STORE_UNAVAILABLE);
}

/* Sends and receives until there is a result to take. */
static bool await_result(wp_postgres *connection, wp_store_outcome if_lost)
{
    uint64_t timeout_ms =
        connection->server->timeout_ms + connection->queued_bytes / STORED_BYTES_PER_MS;
    while (PQisBusy(connection->handle)) {
        int unsent = PQflush(connection->handle);
        if (unsent >= 0 && !PQisBusy(connection->handle)) {
            break; /* sending also receives */
        }
        struct pollfd socket = {PQsocket(connection->handle), unsent ? POLLIN | POLLOUT : POLLIN,
                                0};
        int ready = unsent < 0 ? -1 : poll(&socket, 1, (int)timeout_ms);
        if (ready == 0) {
            fail(connection, if_lost, "the database does not answer", "");
            back_off(connection);
            return false;
        }
        if (unsent < 0 || (ready < 0 && errno != EINTR) || !PQconsumeInput(connection->handle)) {
            return fail_as_lost(connection, if_lost);
        }
    }
    return true;
}

/* Runs all queued statements. Returns the last one's result, or NULL after a failure. */
static PGresult *synchronize(wp_postgres *connection, wp_store_outcome if_lost)
{
    PGresult *last = NULL;
    bool is_sound = PQpipelineSync(connection->handle) || fail_as_lost(connection, if_lost);
    /* Each statement gives a result and then a NULL. The pipeline's sync marker comes last. */
    for (size_t left = 2 * connection->queued_count + 1; is_sound && left > 0; left--) {
        is_sound = await_result(connection, if_lost);
        PGresult *result = is_sound ? PQgetResult(connection->handle) : NULL;
        ExecStatusType status = PQresultStatus(result);
        if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
            PQclear(last);
            last = result;
            continue;
        }
        if (is_sound && (left == 1 ? status != PGRES_PIPELINE_SYNC : result != NULL)) {
            is_sound = fail_with_result(connection, result, if_lost);
        }
        PQclear(result);
    }
    connection->queued_count = connection->queued_bytes = 0;
    if (!is_sound) {
        PQclear(last);
    }
    return is_sound ? last : NULL;
}

/* A text parameter takes the type of its column, since text and bytea have the same binary form. */
static bool send_preparation(wp_postgres *connection, const char *name, const char *text,
                             wp_sql_values values)
{
    char translated[STATEMENT_BYTES];
    snprintf(translated, sizeof translated, "%s", text);
    for (char *mark = strchr(translated, '?'); mark; mark = strchr(mark, '?')) {
        *mark = '$';
    }
    Oid types[WP_SQL_MOST_VALUES];
    for (size_t i = 0; i < values.count; i++) {
        types[i] = values.items[i].text.bytes ? InvalidOid : BIGINT_TYPE;
    }
    connection->queued_count++;
    return PQsendPrepare(connection->handle, name, translated, (int)values.count, types);
}

static bool send_execution(wp_postgres *connection, const char *name, wp_sql_values values)
{
    WP_ASSERT(values.count <= WP_SQL_MOST_VALUES);
    uint64_t numbers[WP_SQL_MOST_VALUES];
    const char *bytes[WP_SQL_MOST_VALUES] = {0};
    int lengths[WP_SQL_MOST_VALUES] = {0};
    int formats[WP_SQL_MOST_VALUES] = {0};
    for (size_t i = 0; i < values.count; i++) {
        wp_text text = values.items[i].text;
        numbers[i] = htobe64(values.items[i].number);
        text = text.bytes ? text : (wp_text){(const char *)&numbers[i], sizeof numbers[i]};
        if (text.length > INT_MAX / 2) {
            return fail(connection, WP_STORE_FULL, "PostgreSQL keeps no text of over 1 GiB", "");
        }
        bytes[i] = text.bytes;
        lengths[i] = (int)text.length;
        formats[i] = BINARY_FORMAT;
        connection->queued_bytes += text.length;
    }
    connection->queued_count++;
    return PQsendQueryPrepared(connection->handle, name, (int)values.count, bytes, lengths, formats,
                               BINARY_FORMAT);
}

/* NULL after a failure. */
static wp_postgres_statement *enqueue(wp_postgres *connection, const char *text,
                                      wp_sql_values values)
{
    size_t place = 0;
    while (place < WP_COUNT(connection->prepared) && connection->prepared[place].text &&
           connection->prepared[place].text != text) {
        place++;
    }
    if (!wp_sql_is_sound(&connection->sql)) {
        return NULL;
    }
    const char name[] = {(char)('A' + place), '\0'};
    if (place == WP_COUNT(connection->prepared) ||
        (!connection->prepared[place].text && !send_preparation(connection, name, text, values)) ||
        !send_execution(connection, name, values)) {
        fail_as_lost(connection, WP_STORE_UNAVAILABLE);
        return NULL;
    }
    connection->prepared[place].text = text;
    return &connection->prepared[place];
}

static void run(wp_sql *sql, const char *text, wp_sql_values values)
{
    enqueue(postgres_of(sql), text, values);
}

/* A wp_sql_row is a pointer to its statement. */
static wp_sql_row *next(wp_sql *sql, wp_sql_row *row)
{
    wp_postgres_statement *statement = (wp_postgres_statement *)row;
    return wp_sql_is_sound(sql) && ++statement->row < PQntuples(statement->result) ? row : NULL;
}

static wp_sql_row *query(wp_sql *sql, const char *text, wp_sql_values values)
{
    wp_postgres_statement *statement = enqueue(postgres_of(sql), text, values);
    if (!statement) {
        return NULL;
    }
    PQclear(statement->result);
    statement->result = synchronize(postgres_of(sql), WP_STORE_UNAVAILABLE);
    statement->row = -1;
    return next(sql, (wp_sql_row *)statement);
}

static wp_text text(wp_sql *sql, wp_sql_row *row, int column)
{
    (void)sql;
    const wp_postgres_statement *statement = (wp_postgres_statement *)row;
    return (wp_text){PQgetvalue(statement->result, statement->row, column),
                     (size_t)PQgetlength(statement->result, statement->row, column)};
}

/* Reads a big-endian integer of any width. */
static uint64_t number(wp_sql_row *row, int column)
{
    wp_text bytes = text(NULL, row, column);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        value = value << CHAR_BIT | (unsigned char)bytes.bytes[i];
    }
    return value;
}

static bool is_null(wp_sql_row *row, int column)
{
    const wp_postgres_statement *statement = (wp_postgres_statement *)row;
    return PQgetisnull(statement->result, statement->row, column);
}

uint64_t wp_postgres_ask(wp_postgres *connection, const char *statement)
{
    wp_sql_row *row = query(&connection->sql, statement, WP_SQL_NO_VALUES);
    return row ? number(row, 0) : 0;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

bool wp_postgres_connect(wp_postgres *connection)
{
    wp_postgres_close(connection);
    connection->outages = connection->server->outages;
    char seconds[24];
    snprintf(seconds, sizeof seconds, "%llu",
             (unsigned long long)(connection->server->timeout_ms + 999) / 1000);
    /* The URL may override the options that come before it. */
    const char *const names[] = {"connect_timeout",      "fallback_application_name",
                                 "target_session_attrs", "dbname",
                                 "client_encoding",      NULL};
    const char *const values[] = {seconds, "waypost", "primary", connection->server->url,
                                  "SQL_ASCII"};
    connection->handle = PQconnectdbParams(names, values, true);
    if (PQstatus(connection->handle) != CONNECTION_OK ||
        PQsetnonblocking(connection->handle, true) != 0 ||
        !PQenterPipelineMode(connection->handle)) {
        const char *message = PQerrorMessage(connection->handle);
        wp_store_fail(&connection->sql.failure, WP_STORE_UNAVAILABLE, "%.*s",
                      (int)strcspn(message, "\n"), message);
        disconnect(connection);
        return false;
    }
    PQsetNoticeProcessor(connection->handle, ignore_notice, NULL);
    return query(&connection->sql, settings,
                 WP_SQL_VALUES({.number = connection->server->timeout_ms})) != NULL;
}

/* The server sends an idle connection nothing unless it is closing it, so input means a loss. */
static bool is_usable(const wp_postgres *connection)
{
    struct pollfd socket = {PQsocket(connection->handle), POLLIN, 0};
    return connection->handle && connection->outages == connection->server->outages &&
           poll(&socket, 1, 0) == 0;
}

void wp_postgres_begin(wp_postgres *connection, bool is_writing)
{
    wp_sql *sql = &connection->sql;
    connection->is_writing = is_writing;
    if (connection->server->is_down) {
        fail(connection, WP_STORE_UNAVAILABLE, unreachable, "");
    } else if (uv_hrtime() < connection->retry_at_ns &&
               connection->outages == connection->server->outages) {
        sql->failure = connection->slow_failure;
    } else if (!is_usable(connection) && !wp_postgres_connect(connection)) {
        /* Clients see this failure, so it must not say where the database is. */
        sql->failure = (wp_store_failure){0};
        fail(connection, WP_STORE_UNAVAILABLE, unreachable, "");
        back_off(connection);
    }
    run(sql,
        is_writing ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                   : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        WP_SQL_NO_VALUES);
}

static void begin_reading(wp_sql *sql)
{
    wp_postgres_begin(postgres_of(sql), false);
}

static bool end(wp_sql *sql, wp_store_failure *failure)
{
    wp_postgres *connection = postgres_of(sql);
    bool is_sound = wp_sql_take_failure(sql, failure);
    if (connection->handle &&
        enqueue(connection, is_sound ? "COMMIT" : "ROLLBACK", WP_SQL_NO_VALUES)) {
        PQclear(synchronize(connection,
                            connection->is_writing ? WP_STORE_IN_DOUBT : WP_STORE_UNAVAILABLE));
    }
    forget_results(connection);
    wp_store_failure ending;
    if (!wp_sql_take_failure(sql, &ending) && is_sound) {
        bool is_in_doubt = ending.outcome == WP_STORE_IN_DOUBT;
        if (is_in_doubt) {
            connection->server->signature++;
        }
        return wp_store_fail(failure, ending.outcome, "%s%s", ending.cause,
                             is_in_doubt ? ", and the write may or may not have been stored" : "");
    }
    return is_sound;
}

/* See postgres_listener.c, which reads this. */
static void announce(wp_sql *sql, const wp_notification *notification)
{
    WP_SQL_RUN(sql,
               "SELECT pg_notify('" WP_POSTGRES_CHANNEL "', concat_ws(' ', ?1, ?2, ?3, ?4::text))",
               {.number = postgres_of(sql)->server->signature}, {.number = notification->kind},
               {.number = notification->version}, {wp_text_of(notification->id)});
}

static const wp_sql_dialect dialect = {
    .begin_reading = begin_reading,
    .end = end,
    .run = run,
    .query = query,
    .next = next,
    .number = number,
    .text = text,
    .is_null = is_null,
    .list = "SELECT " WP_RECORD_COLUMNS " FROM maps"
            " WHERE id > ?1 AND base IS NOT NULL ORDER BY id LIMIT ?2",
    .add_edits = "INSERT INTO edits (map, items, prior_stamp, prior_checksum)"
                 " VALUES (?1, ?2, ?3, ?4)",
    .find_many = "SELECT " WP_RECORD_COLUMNS " FROM maps WHERE id = ANY (string_to_array(?1, ' '))",
    .edits_since = "SELECT items, prior_checksum FROM edits WHERE map = ?1 AND position >="
                   " (SELECT position FROM edits WHERE map = ?1 AND prior_stamp = ?2"
                   " ORDER BY position DESC LIMIT 1) ORDER BY position",
    .announce = announce,
};

void wp_postgres_init(wp_postgres *connection, wp_postgres_server *server)
{
    *connection = (wp_postgres){.sql = {&dialect}, .server = server};
}
