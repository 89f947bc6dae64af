#include "store/sqlite_maps.h"

#include <stdio.h>

#include "base/status.h"
#include "store/checksum.h"

enum {
    CLEARED_AT_ONCE = 256
};

#define MAP_COLUMNS                                                                                \
    "id, stamp, version, base, is_fork, source, ttl_ms, expires_ms, head_checksum, "               \
    "edits_checksum, summary_checksum, summary"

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
    SUMMARY
};

/* A row of `maps`. Its texts last as long as the row that they were read from. */
typedef struct record {
    wp_text id;
    wp_map_head head;
    uint32_t head_checksum;
    uint32_t edits_checksum;
    uint32_t summary_checksum;
    wp_text summary;
} record;

static const wp_text comma = {",", 1};

static wp_text id_of(const wp_store_request *request)
{
    const char *id = request->id ? request->id : "";
    return (wp_text){id, strlen(id)};
}

static record read_record(wp_sqlite *self, sqlite3_stmt *row)
{
    return (record){
        .id = wp_sqlite_text(self, row, ID),
        .head = {.stamp = wp_sqlite_number(row, STAMP),
                 .version = wp_sqlite_number(row, VERSION),
                 .exists = row && sqlite3_column_type(row, BASE) != SQLITE_NULL,
                 .is_fork = wp_sqlite_number(row, IS_FORK) != 0,
                 .base = wp_sqlite_number(row, BASE),
                 .source = wp_sqlite_number(row, SOURCE),
                 .ttl_ms = wp_sqlite_number(row, TTL_MS),
                 .expires_ms = wp_sqlite_number(row, EXPIRES_MS)},
        .head_checksum = (uint32_t)wp_sqlite_number(row, HEAD_CHECKSUM),
        .edits_checksum = (uint32_t)wp_sqlite_number(row, EDITS_CHECKSUM),
        .summary_checksum = (uint32_t)wp_sqlite_number(row, SUMMARY_CHECKSUM),
        .summary = wp_sqlite_text(self, row, SUMMARY),
    };
}

/* An id that has never been stored has a sound record with an empty head. */
static record find_record(wp_sqlite *self, wp_text id)
{
    sqlite3_stmt *row =
        wp_sqlite_run(self, "SELECT " MAP_COLUMNS " FROM maps WHERE id = ?", WP_SQL_VALUES({id}));
    record found = read_record(self, row);
    found.id = id;
    if (!row) {
        found.head_checksum = wp_checksum_head(id, &found.head);
    }
    return found;
}

static bool is_head_sound(const record *map)
{
    return map->head_checksum == wp_checksum_head(map->id, &map->head);
}

static bool is_summary_sound(const record *map)
{
    return map->summary_checksum == wp_checksum_text(0, map->summary);
}

static bool has_expired(const record *map, uint64_t date_ms)
{
    return map->head.expires_ms > 0 && map->head.expires_ms <= date_ms && is_head_sound(map);
}

static wp_map_head deleted_head(const wp_map_head *head)
{
    return (wp_map_head){.stamp = head->stamp, .version = head->version};
}

/* Reading */

static void check_copy(wp_sqlite *self, const wp_writer *copy)
{
    if (copy->fault != WP_WRITER_SOUND) {
        wp_store_fail(&self->failure, WP_STORE_UNAVAILABLE, "%s", wp_status_message(WP_NO_MEMORY));
    }
}

static void check_part(wp_sqlite *self, bool is_sound, const char *part, const char *id)
{
    if (!is_sound) {
        wp_store_fail(&self->failure, WP_STORE_DAMAGED,
                      "the %s of the map \"%s\" failed a checksum", part, id);
    }
}

static void find(wp_sqlite *self, wp_store_request *request, uint64_t date_ms)
{
    record map = find_record(self, id_of(request));
    request->head = has_expired(&map, date_ms) ? deleted_head(&map.head) : map.head;
    wp_writer_rewind(&request->summary, 0);
    wp_writer_rewind(&request->edits, 0);
    check_part(self, is_head_sound(&map), "head", request->id);
    if (!request->head.exists) {
        return;
    }
    check_part(self, is_summary_sound(&map), "summary", request->id);
    wp_write_text(&request->summary, map.summary);
    uint32_t checksum = wp_checksum_key(map.head.base);
    for (sqlite3_stmt *row =
             wp_sqlite_run(self, "SELECT items FROM edits WHERE map = ? ORDER BY position",
                           WP_SQL_VALUES({map.id}));
         row; row = wp_sqlite_next(self, row)) {
        wp_text items = wp_sqlite_text(self, row, 0);
        checksum = wp_checksum_text(checksum, items);
        if (request->edits.bytes.count > 0) {
            wp_write_text(&request->edits, comma);
        }
        wp_write_text(&request->edits, items);
    }
    check_part(self, checksum == map.edits_checksum, "edits", request->id);
    check_copy(self, &request->summary);
    check_copy(self, &request->edits);
}

static void read_base(wp_sqlite *self, wp_store_request *request)
{
    uint64_t key = request->head.base;
    sqlite3_stmt *row = wp_sqlite_run(self, "SELECT checksum, content FROM bases WHERE key = ?",
                                      WP_SQL_VALUES({.number = key}));
    wp_writer_rewind(&request->content, 0);
    wp_text content = wp_sqlite_text(self, row, 1);
    if (!row) {
        wp_store_fail(&self->failure, WP_STORE_NO_BASE, "the map's base is no longer stored");
    } else if (wp_sqlite_number(row, 0) != wp_checksum_text(wp_checksum_key(key), content)) {
        wp_store_fail(&self->failure, WP_STORE_DAMAGED, "the base %llu failed a checksum",
                      (unsigned long long)key);
    } else {
        wp_write_text(&request->content, content);
        check_copy(self, &request->content);
    }
}

static void list(wp_sqlite *self, wp_store_request *request, uint64_t date_ms)
{
    wp_writer *lines = &request->content;
    wp_writer_rewind(lines, 0);
    size_t count = 0;
    for (sqlite3_stmt *row =
             wp_sqlite_run(self,
                           "SELECT " MAP_COLUMNS " FROM maps INDEXED BY maps_that_exist"
                           " WHERE id > ? AND base IS NOT NULL ORDER BY id",
                           WP_SQL_VALUES({id_of(request)}));
         row && count < request->list_count; row = wp_sqlite_next(self, row)) {
        record map = read_record(self, row);
        if (has_expired(&map, date_ms)) {
            continue;
        }
        if (!is_head_sound(&map) || !is_summary_sound(&map)) {
            snprintf(self->failure.cause, sizeof self->failure.cause,
                     "the stored map \"%.*s\" is damaged, and is left out of lists",
                     (int)map.id.length, map.id.bytes);
            continue;
        }
        wp_write_text(lines, map.id);
        wp_write(lines, " ");
        wp_write_text(lines, map.summary);
        wp_write(lines, "\n");
        count++;
        if (lines->bytes.count >= request->list_bytes) {
            break;
        }
    }
    check_copy(self, lines);
}

void wp_sqlite_read(wp_sqlite *self, wp_store_request *request, uint64_t date_ms)
{
    if (request->action == WP_STORE_FIND) {
        find(self, request, date_ms);
    } else if (request->action == WP_STORE_READ_BASE) {
        read_base(self, request);
    } else {
        list(self, request, date_ms);
    }
}

/* Writing */

/* Drops the edits of a map whose row has just been replaced, and its base if it was the last. */
static void release(wp_sqlite *self, const record *old)
{
    wp_sqlite_run(self, "DELETE FROM edits WHERE map = ?", WP_SQL_VALUES({old->id}));
    if (old->head.exists) {
        wp_sqlite_run(self,
                      "DELETE FROM bases WHERE key = ?1"
                      " AND NOT EXISTS (SELECT 1 FROM maps WHERE base = ?1)",
                      WP_SQL_VALUES({.number = old->head.base}));
    }
}

/* Writes the request's head and summary, and adds its edits to those that `checksum` covers. */
static void write_version(wp_sqlite *self, const wp_store_request *request, uint32_t checksum)
{
    wp_text id = id_of(request);
    wp_text summary = wp_writer_text(&request->summary);
    wp_text edits = wp_writer_text(&request->edits);
    wp_map_head head = request->head;
    head.exists = true;
    wp_sqlite_run(self,
                  "UPDATE maps SET stamp = ?, version = ?, is_fork = ?, source = ?, ttl_ms = ?,"
                  " expires_ms = ?, head_checksum = ?, edits_checksum = ?, summary_checksum = ?,"
                  " summary = ? WHERE id = ?",
                  WP_SQL_VALUES({.number = head.stamp}, {.number = head.version},
                                {.number = head.is_fork}, {.number = head.source},
                                {.number = head.ttl_ms}, {.number = head.expires_ms},
                                {.number = wp_checksum_head(id, &head)},
                                {.number = wp_checksum_text(checksum, edits)},
                                {.number = wp_checksum_text(0, summary)}, {summary}, {id}));
    if (edits.length > 0) {
        wp_sqlite_run(self, "INSERT INTO edits (map, items) VALUES (?, ?)",
                      WP_SQL_VALUES({id}, {edits}));
    }
}

static wp_store_outcome put(wp_sqlite *self, const wp_store_request *request, const record *old)
{
    uint64_t key = request->head.base;
    wp_text content = wp_writer_text(&request->content);
    if (!wp_sqlite_run(self, "SELECT 1 FROM bases WHERE key = ?", WP_SQL_VALUES({.number = key}))) {
        if (content.length == 0) {
            return WP_STORE_NO_BASE;
        }
        wp_sqlite_run(self, "INSERT INTO bases (key, checksum, content) VALUES (?, ?, ?)",
                      WP_SQL_VALUES({.number = key},
                                    {.number = wp_checksum_text(wp_checksum_key(key), content)},
                                    {content}));
    }
    wp_sqlite_run(self,
                  "INSERT INTO maps (id, base, stamp, version, head_checksum)"
                  " VALUES (?1, ?2, 0, 0, 0) ON CONFLICT (id) DO UPDATE SET base = ?2",
                  WP_SQL_VALUES({old->id}, {.number = key}));
    release(self, old);
    write_version(self, request, wp_checksum_key(key));
    return WP_STORE_DONE;
}

/* The row shrinks where it is, so a full disk has room for this. */
static void clear(wp_sqlite *self, const record *old, wp_map_head head)
{
    wp_sqlite_run(self,
                  "INSERT INTO maps (id, stamp, version, head_checksum) VALUES (?1, ?2, ?3, ?4)"
                  " ON CONFLICT (id) DO UPDATE SET stamp = ?2, version = ?3, head_checksum = ?4,"
                  " base = NULL, is_fork = NULL, source = NULL, ttl_ms = NULL, expires_ms = NULL,"
                  " edits_checksum = NULL, summary_checksum = NULL, summary = NULL",
                  WP_SQL_VALUES({old->id}, {.number = head.stamp}, {.number = head.version},
                                {.number = wp_checksum_head(old->id, &head)}));
    release(self, old);
}

static void touch(wp_sqlite *self, const record *old, uint64_t expires_ms)
{
    wp_map_head head = old->head;
    head.expires_ms = expires_ms;
    /* A head that was damaged must not come out with a good checksum. */
    uint32_t error = old->head_checksum ^ wp_checksum_head(old->id, &old->head);
    wp_sqlite_run(self, "UPDATE maps SET expires_ms = ?, head_checksum = ? WHERE id = ?",
                  WP_SQL_VALUES({.number = expires_ms},
                                {.number = wp_checksum_head(old->id, &head) ^ error}, {old->id}));
}

wp_store_outcome wp_sqlite_write(wp_sqlite *self, const wp_store_request *request)
{
    check_copy(self, &request->summary);
    check_copy(self, &request->edits);
    check_copy(self, &request->content);
    record old = find_record(self, id_of(request));
    bool needs_map = request->action == WP_STORE_APPEND || request->action == WP_STORE_TOUCH;
    if (old.head.stamp != request->expected_stamp || (needs_map && !old.head.exists)) {
        return WP_STORE_CONFLICT;
    }
    if (request->action == WP_STORE_PUT) {
        return put(self, request, &old);
    }
    if (request->action == WP_STORE_APPEND) {
        write_version(self, request, old.edits_checksum);
    } else if (request->action == WP_STORE_DELETE) {
        clear(self, &old, deleted_head(&request->head));
    } else {
        touch(self, &old, request->head.expires_ms);
    }
    return WP_STORE_DONE;
}

bool wp_sqlite_clear_expired(wp_sqlite *self, uint64_t date_ms)
{
    /* SQLite lets a query go on past the removal of its current row. */
    size_t count = 0;
    for (sqlite3_stmt *row =
             wp_sqlite_run(self, "SELECT id FROM maps WHERE expires_ms > 0 AND expires_ms <= ?",
                           WP_SQL_VALUES({.number = date_ms}));
         row && count < CLEARED_AT_ONCE; row = wp_sqlite_next(self, row)) {
        record map = find_record(self, wp_sqlite_text(self, row, 0));
        if (has_expired(&map, date_ms)) {
            clear(self, &map, deleted_head(&map.head));
            count++;
        }
    }
    return count == CLEARED_AT_ONCE;
}
