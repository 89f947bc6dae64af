#include "store/map_record.h"

#include <stdio.h>

#include "store/checksum.h"

enum column {
    ID,
    STAMP,
    VERSION,
    BASE,
    IS_FORK,
    SOURCE,
    TTL_MS,
    EXPIRES_MS,
    HEAD_CHECKSUM,
    EDITS_CHECKSUM,
    SUMMARY_CHECKSUM,
    SUMMARY,
    SOURCE_STATE,
    SOURCE_MS
};

enum {
    VISITED_AT_ONCE = 128
};

wp_map_record wp_map_record_read(wp_sql *sql, wp_sql_row *row)
{
    const wp_sql_dialect *dialect = sql->dialect;
    wp_map_record map = {
        .head = {.stamp = dialect->number(row, STAMP),
                 .version = dialect->number(row, VERSION),
                 .exists = !dialect->is_null(row, BASE),
                 .is_fork = dialect->number(row, IS_FORK) != 0,
                 .base = dialect->number(row, BASE),
                 .source = dialect->number(row, SOURCE),
                 .ttl_ms = dialect->number(row, TTL_MS),
                 .expires_ms = dialect->number(row, EXPIRES_MS),
                 .source_state = (wp_source_state)dialect->number(row, SOURCE_STATE),
                 .source_ms = dialect->number(row, SOURCE_MS)},
        .head_checksum = (uint32_t)dialect->number(row, HEAD_CHECKSUM),
        .edits_checksum = (uint32_t)dialect->number(row, EDITS_CHECKSUM),
        .summary_checksum = (uint32_t)dialect->number(row, SUMMARY_CHECKSUM),
        .summary = dialect->text(sql, row, SUMMARY),
    };
    wp_text id = dialect->text(sql, row, ID);
    memcpy(map.id, id.bytes, id.length < WP_MAX_ID_BYTES ? id.length : WP_MAX_ID_BYTES);
    return map;
}

wp_map_record wp_map_record_absent(const char *id)
{
    wp_map_record map = {0};
    snprintf(map.id, sizeof map.id, "%s", id);
    map.head_checksum = wp_map_record_checksum(&map);
    return map;
}

wp_map_record wp_map_record_find(wp_sql *sql, const char *id)
{
    const char *statement = sql->is_format_1
                                ? "SELECT " WP_FORMAT_1_COLUMNS ", 0, 0 FROM maps WHERE id = ?1"
                                : "SELECT " WP_RECORD_COLUMNS " FROM maps WHERE id = ?1";
    wp_sql_row *row = WP_SQL_QUERY(sql, statement, {wp_text_of(id)});
    wp_map_record map = row ? wp_map_record_read(sql, row) : wp_map_record_absent(id);
    /* A damaged row may hold a different id from the one in the index. */
    snprintf(map.id, sizeof map.id, "%s", id);
    return map;
}

void wp_map_records_visit(wp_sql *sql,
                          void (*visit)(wp_sql *sql, wp_map_record *map, void *context),
                          void *context)
{
    wp_map_record page[VISITED_AT_ONCE];
    char after[WP_MAX_ID_BYTES + 1] = "";
    for (size_t count = VISITED_AT_ONCE; count == VISITED_AT_ONCE;) {
        wp_sql_row *row =
            WP_SQL_QUERY(sql, sql->dialect->list, {wp_text_of(after)}, {.number = VISITED_AT_ONCE});
        for (count = 0; row; row = sql->dialect->next(sql, row)) {
            page[count] = wp_map_record_read(sql, row);
            page[count++].summary = wp_text_of("");
        }
        if (count > 0 && strcmp(page[count - 1].id, after) <= 0) {
            wp_store_fail(&sql->failure, WP_STORE_DAMAGED, "its index of ids is damaged");
        }
        for (size_t i = 0; i < count; i++) {
            visit(sql, &page[i], context);
            memcpy(after, page[i].id, sizeof after);
        }
    }
}

void wp_map_record_set_expiry(wp_sql *sql, wp_map_record *map, uint64_t expires_ms)
{
    /* A head that was damaged must not come out with a good checksum. */
    uint32_t error = map->head_checksum ^ wp_map_record_checksum(map);
    map->head.expires_ms = expires_ms;
    map->head_checksum = wp_map_record_checksum(map) ^ error;
    WP_SQL_RUN(sql, "UPDATE maps SET expires_ms = ?1, head_checksum = ?2 WHERE id = ?3",
               {.number = expires_ms}, {.number = map->head_checksum}, {wp_text_of(map->id)});
}

uint32_t wp_map_record_checksum(const wp_map_record *map)
{
    return wp_checksum_head(wp_text_of(map->id), &map->head);
}

bool wp_map_record_has_expired(const wp_map_record *map, uint64_t date_ms)
{
    return map->head.expires_ms > 0 && map->head.expires_ms <= date_ms &&
           wp_map_record_is_sound(map);
}
