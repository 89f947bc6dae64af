#include "store/migration.h"

#include "formats/native/upgrade.h"
#include "store/checksum.h"
#include "store/map_record.h"
#include "store/reading.h"
#include "store/writing.h"

/* Returns false after a failure. If the failure is damage, it is cleared from the connection. */
static bool read_undamaged(wp_sql *sql, wp_store_request *request)
{
    if (!wp_sql_is_sound(sql)) {
        return false; /* an earlier write has failed, which must not be forgotten */
    }
    wp_store_failure damage;
    wp_read_stored(sql, request, (wp_store_time){0});
    return !wp_take_damage(sql, &damage) && wp_sql_is_sound(sql);
}

static void migrate_base(wp_sql *sql, uint64_t key)
{
    wp_store_request request = {.action = WP_STORE_READ_BASE, .head = {.base = key}};
    wp_writer upgraded = {0};
    if (read_undamaged(sql, &request) &&
        !wp_upgrade_base(wp_writer_text(&request.content), &upgraded)) {
        wp_store_fail_for_memory(&sql->failure);
    }
    wp_text content = wp_writer_text(&upgraded);
    if (content.length > 0) {
        WP_SQL_RUN(sql, "UPDATE bases SET checksum = ?1, content = ?2 WHERE key = ?3",
                   {.number = wp_checksum_text(wp_checksum_key(key), content)}, {content},
                   {.number = key});
    }
    wp_writer_free(&upgraded);
    wp_store_request_free(&request);
}

static void migrate_bases(wp_sql *sql)
{
    static const char next[] = "SELECT key FROM bases WHERE key > ?1 ORDER BY key LIMIT 1";
    wp_sql_row *row = WP_SQL_QUERY(sql, next, {.number = 0});
    while (row) {
        uint64_t key = sql->dialect->number(row, 0);
        migrate_base(sql, key);
        row = WP_SQL_QUERY(sql, next, {.number = key});
    }
}

/* Every write makes a version, so a map from a file is untouched if it is at version 1. A later
 * version without edits is ambiguous: it may come from a changed file, from an upload, or from
 * edits that were merged into a base. */
static wp_source_state source_state_of(const wp_store_request *found)
{
    if (found->head.source == 0 || found->head.is_fork || found->edits.bytes.count > 0) {
        return WP_SOURCE_WRITTEN;
    }
    return found->head.version == 1 ? WP_SOURCE_UNTOUCHED : WP_SOURCE_UNKNOWN;
}

static void rewrite(wp_sql *sql, wp_store_request *found)
{
    wp_writer upgraded = {0};
    if (!wp_upgrade_edits(wp_writer_text(&found->edits), wp_writer_text(&found->summary),
                          &upgraded)) {
        wp_store_fail_for_memory(&sql->failure);
    }
    found->head.source_state = source_state_of(found);
    bool has_new_edits = upgraded.bytes.count > 0;
    if (has_new_edits) {
        wp_writer_rewind(&found->edits, 0);
        wp_write_writer(&found->edits, &upgraded);
    }
    wp_writer_free(&upgraded);
    if (has_new_edits || found->head.source_state != WP_SOURCE_WRITTEN) {
        found->expected_stamp = found->head.stamp;
        wp_write_found(sql, found);
    }
}

static void migrate_map(wp_sql *sql, wp_map_record *map, void *context)
{
    (void)context;
    bool has_edits = map->edits_checksum != wp_checksum_key(map->head.base);
    wp_store_request request = {.action = WP_STORE_FIND, .id = map->id};
    if ((has_edits || map->head.source != 0) && read_undamaged(sql, &request)) {
        rewrite(sql, &request);
    }
    wp_store_request_free(&request);
}

void wp_migrate_format_1(wp_sql *sql)
{
    wp_json_setup();
    migrate_bases(sql);
    wp_map_records_visit(sql, migrate_map, NULL);
}
