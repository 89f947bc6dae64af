#include "store/postgres_schema.h"

#include "store/migration.h"

/* The schema's version is how many of these it has had. Add to the end, and change none.
 *
 * Bases are not compressed, since all other writers would wait for that. */
static const char *const migrations[WP_STORE_FORMAT] = {
    "DO $$ BEGIN"
    /* IF NOT EXISTS would need the right to create one, even where it has been made for us. */
    " IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'waypost')"
    " THEN CREATE SCHEMA waypost; END IF;"
    "CREATE TABLE waypost.format (version bigint NOT NULL);"
    "INSERT INTO format VALUES (0);"
    "CREATE TABLE bases (key bigint PRIMARY KEY, checksum bigint NOT NULL, content bytea NOT NULL);"
    "ALTER TABLE bases ALTER content SET STORAGE EXTERNAL;"
    "CREATE TABLE maps ("
    " id text COLLATE \"C\" PRIMARY KEY, stamp bigint NOT NULL, version bigint NOT NULL,"
    " base bigint, is_fork bigint, source bigint, ttl_ms bigint, expires_ms bigint,"
    " head_checksum bigint NOT NULL, edits_checksum bigint, summary_checksum bigint,"
    " summary bytea) WITH (fillfactor = 70);"
    "CREATE TABLE edits ("
    " map text COLLATE \"C\", position bigint GENERATED ALWAYS AS IDENTITY,"
    " prior_stamp bigint NOT NULL, prior_checksum bigint NOT NULL, items bytea NOT NULL,"
    " PRIMARY KEY (map, position));"
    "CREATE INDEX maps_that_exist ON maps (id) WHERE base IS NOT NULL;"
    "CREATE INDEX maps_by_base ON maps (base) WHERE base IS NOT NULL;"
    "CREATE INDEX maps_by_expiry ON maps (expires_ms) WHERE expires_ms > 0;"
    "END $$",

    "DO $$ BEGIN"
    " ALTER TABLE maps ADD source_state bigint, ADD source_ms bigint;"
    "CREATE TABLE service (served_ms bigint NOT NULL);"
    "INSERT INTO service VALUES (0);"
    "END $$",
};

/* 0 if there are no tables. */
static uint64_t read_version(wp_postgres *connection)
{
    return wp_postgres_ask(connection, "SELECT 1 FROM pg_tables"
                                       " WHERE schemaname = 'waypost' AND tablename = 'format'")
               ? wp_postgres_ask(connection, "SELECT version FROM format")
               : 0;
}

void wp_postgres_migrate(wp_postgres *connection)
{
    wp_sql *sql = &connection->sql;
    /* There may be no table to lock yet. The key is "WAYP". */
    WP_SQL_RUN(sql, "SELECT pg_advisory_xact_lock(?1)", {.number = 0x57415950});
    uint64_t version = read_version(connection);
    if (!wp_store_check_format(&sql->failure, version, WP_COUNT(migrations)) ||
        version == WP_COUNT(migrations) || (version > 0 && !wp_postgres_lock(connection))) {
        return;
    }
    for (size_t next = version; next < WP_COUNT(migrations); next++) {
        sql->dialect->query(sql, migrations[next], WP_SQL_NO_VALUES);
    }
    if (version == 1) {
        /* The database waits while a large base is rewritten. */
        sql->dialect->run(sql, "SET LOCAL idle_in_transaction_session_timeout = '10min'",
                          WP_SQL_NO_VALUES);
        wp_migrate_format_1(sql);
    }
    WP_SQL_RUN(sql, "UPDATE format SET version = ?1", {.number = WP_STORE_FORMAT});
}

void wp_postgres_check_exists(wp_postgres *connection)
{
    uint64_t version = read_version(connection);
    connection->sql.is_format_1 = version == 1;
    if (version == 0) {
        wp_store_fail(&connection->sql.failure, WP_STORE_UNAVAILABLE, "it holds no store");
    }
}

bool wp_postgres_check_format(wp_postgres *connection)
{
    uint64_t version = wp_postgres_ask(connection, "SELECT version FROM format");
    return wp_store_check_format(&connection->sql.failure, version, WP_COUNT(migrations)) &&
           wp_sql_is_sound(&connection->sql);
}

/* A single lock for all writers costs little, since PostgreSQL serialises the commits of
 * transactions that notify anyway. The lock rules out deadlocks, and races over a base that maps
 * share. Readers and pg_dump do not wait for it. */
bool wp_postgres_lock(wp_postgres *connection)
{
    connection->sql.dialect->run(&connection->sql, "LOCK TABLE format IN EXCLUSIVE MODE",
                                 WP_SQL_NO_VALUES);
    return wp_postgres_check_format(connection);
}
