#include "store/reading.h"

#include <stdio.h>

#include "store/checksum.h"
#include "store/map_record.h"

enum {
    LISTED_AT_ONCE = 128
};

static bool is_summary_sound(const wp_map_record *map)
{
    return map->summary_checksum == wp_checksum_text(0, map->summary);
}

static void check_part(wp_sql *sql, bool is_sound, const char *part, const char *id)
{
    if (!is_sound) {
        wp_store_fail(&sql->failure, WP_STORE_DAMAGED, "the %s of the map \"%s\" failed a checksum",
                      part, id);
    }
}

static void read_edits(wp_sql *sql, wp_store_request *request, const wp_map_record *map)
{
    const wp_sql_dialect *dialect = sql->dialect;
    wp_text id = wp_text_of(map->id);
    uint64_t since = dialect->edits_since ? request->expected_stamp : 0;
    if (since != 0 && since == map->head.stamp) {
        request->is_continued = true;
        return;
    }
    wp_sql_row *row =
        since != 0 ? WP_SQL_QUERY(sql, dialect->edits_since, {id}, {.number = since}) : NULL;
    request->is_continued = row != NULL;
    uint32_t checksum = row ? (uint32_t)dialect->number(row, 1) : wp_checksum_key(map->head.base);
    if (!row) {
        row = WP_SQL_QUERY(sql, "SELECT items FROM edits WHERE map = ?1 ORDER BY position", {id});
    }
    for (; row; row = dialect->next(sql, row)) {
        wp_text items = dialect->text(sql, row, 0);
        checksum = wp_checksum_text(checksum, items);
        wp_write(&request->edits, request->edits.bytes.count > 0 ? "," : "");
        wp_write_text(&request->edits, items);
    }
    check_part(sql, checksum == map->edits_checksum, "edits", map->id);
}

/* The map's head as it stands at that date, after an outage of that length. */
static wp_map_head head_at(const wp_map_record *map, uint64_t outage_ms, uint64_t date_ms)
{
    wp_map_head head = map->head;
    head.expires_ms = wp_outage_expiry(&head, outage_ms, date_ms);
    bool has_expired = head.expires_ms <= date_ms && wp_map_record_has_expired(map, date_ms);
    return has_expired ? wp_deleted_head(&head) : head;
}

static void find(wp_sql *sql, wp_store_request *request, wp_store_time now)
{
    wp_map_record map = wp_map_record_find(sql, request->id);
    uint64_t outage_ms = map.head.expires_ms > 0 ? wp_outage_length(sql, now) : 0;
    request->head = head_at(&map, outage_ms, now.date_ms);
    request->is_continued = false;
    wp_writer_rewind(&request->summary, 0);
    wp_writer_rewind(&request->edits, 0);
    check_part(sql, wp_map_record_is_sound(&map), "head", map.id);
    if (request->head.exists) {
        check_part(sql, is_summary_sound(&map), "summary", map.id);
        wp_write_text(&request->summary, map.summary);
        read_edits(sql, request, &map);
        wp_sql_check_copy(sql, &request->summary);
        wp_sql_check_copy(sql, &request->edits);
    }
}

static void read_base(wp_sql *sql, wp_store_request *request)
{
    uint64_t key = request->head.base;
    wp_sql_row *row =
        WP_SQL_QUERY(sql, "SELECT checksum, content FROM bases WHERE key = ?1", {.number = key});
    wp_writer_rewind(&request->content, 0);
    if (!row) {
        wp_store_fail(&sql->failure, WP_STORE_NO_BASE, "the map's base is no longer stored");
        return;
    }
    wp_text content = sql->dialect->text(sql, row, 1);
    if (sql->dialect->number(row, 0) != wp_checksum_text(wp_checksum_key(key), content)) {
        wp_store_fail(&sql->failure, WP_STORE_DAMAGED, "the base %llu failed a checksum",
                      (unsigned long long)key);
        return;
    }
    wp_write_text(&request->content, content);
    wp_sql_check_copy(sql, &request->content);
}

/* Returns whether the map belongs in a list. */
static bool write_line(wp_sql *sql, wp_writer *lines, const wp_map_record *map)
{
    if (!wp_map_record_is_sound(map) || !is_summary_sound(map)) {
        snprintf(sql->failure.cause, sizeof sql->failure.cause,
                 "the stored map \"%s\" is damaged, and is left out of lists", map->id);
        return false;
    }
    wp_write(lines, map->id);
    wp_write(lines, " ");
    wp_write_text(lines, map->summary);
    wp_write(lines, "\n");
    return true;
}

static void list(wp_sql *sql, wp_store_request *request, wp_store_time now)
{
    uint64_t outage_ms = wp_outage_length(sql, now);
    wp_writer *lines = &request->content;
    wp_writer_rewind(lines, 0);
    char last[WP_MAX_ID_BYTES + 1];
    const char *after = request->id;
    size_t count = 0;
    for (size_t seen = LISTED_AT_ONCE; seen == LISTED_AT_ONCE; after = last) {
        wp_sql_row *row =
            WP_SQL_QUERY(sql, sql->dialect->list, {wp_text_of(after)}, {.number = LISTED_AT_ONCE});
        for (seen = 0; row && count < request->list_count &&
                       (count == 0 || lines->bytes.count < request->list_bytes);
             seen++) {
            wp_map_record map = wp_map_record_read(sql, row);
            if (head_at(&map, outage_ms, now.date_ms).exists &&
                (map.head.source != 0 || !request->lists_only_files)) {
                count += write_line(sql, lines, &map) ? 1 : 0;
            }
            row = sql->dialect->next(sql, row);
            if (!row) { /* the query has finished with `last`, so it can be overwritten */
                memcpy(last, map.id, sizeof last);
            }
        }
    }
    wp_sql_check_copy(sql, lines);
}

void wp_read_stored(wp_sql *sql, wp_store_request *request, wp_store_time now)
{
    if (request->action == WP_STORE_FIND) {
        find(sql, request, now);
    } else if (request->action == WP_STORE_READ_BASE) {
        read_base(sql, request);
    } else {
        list(sql, request, now);
    }
}

void wp_read_stored_alone(wp_sql *sql, wp_store_request *request, wp_store_time now,
                          wp_store_failure *failure)
{
    sql->dialect->begin_reading(sql);
    wp_read_stored(sql, request, now);
    sql->dialect->end(sql, failure);
}

bool wp_take_damage(wp_sql *sql, wp_store_failure *damage)
{
    wp_store_outcome outcome = sql->failure.outcome;
    if (outcome != WP_STORE_DAMAGED && outcome != WP_STORE_NO_BASE) {
        return false;
    }
    wp_sql_take_failure(sql, damage);
    return true;
}
