/* No other writer runs meanwhile, so the records that a group of writes needs are read once, and
 * kept up to date here. A group of edits then takes one query however large it is, which matters
 * when each is a trip across a network. */
#include "store/writing.h"

#include <stdio.h>

#include "store/checksum.h"
#include "store/map_record.h"

enum {
    GROUP_SIZE = 128
};

typedef struct group {
    wp_map_record maps[GROUP_SIZE];
    size_t count;
} group;

static void announce(wp_sql *sql, wp_notification_kind kind, const wp_map_record *map)
{
    if (sql->dialect->announce) {
        wp_notification notification = {kind, map->head.version};
        memcpy(notification.id, map->id, sizeof notification.id);
        sql->dialect->announce(sql, &notification);
    }
}

static void set_head(wp_map_record *map, wp_map_head head)
{
    map->head = head;
    map->head_checksum = wp_map_record_checksum(map);
}

/* Drops the edits of a map whose row has just been replaced, and its base if it was the last. */
static void release(wp_sql *sql, const char *id, const wp_map_head *old)
{
    WP_SQL_RUN(sql, "DELETE FROM edits WHERE map = ?1", {wp_text_of(id)});
    if (old->exists) {
        WP_SQL_RUN(sql,
                   "DELETE FROM bases WHERE key = ?1"
                   " AND NOT EXISTS (SELECT 1 FROM maps WHERE base = ?1)",
                   {.number = old->base});
    }
}

/* Writes the request's head and summary, and adds its edits to the map's. */
static void append(wp_sql *sql, const wp_store_request *request, wp_map_record *map)
{
    wp_text id = wp_text_of(map->id);
    wp_text summary = wp_writer_text(&request->summary);
    wp_text edits = wp_writer_text(&request->edits);
    if (edits.length > 0) {
        WP_SQL_RUN(sql, sql->dialect->add_edits, {id}, {edits}, {.number = map->head.stamp},
                   {.number = map->edits_checksum});
    }
    wp_map_head head = request->head;
    head.exists = true;
    head.base = map->head.base;
    set_head(map, head);
    map->edits_checksum = wp_checksum_text(map->edits_checksum, edits);
    WP_SQL_RUN(sql,
               "UPDATE maps SET stamp = ?1, version = ?2, is_fork = ?3, source = ?4, ttl_ms = ?5,"
               " expires_ms = ?6, head_checksum = ?7, edits_checksum = ?8, summary_checksum = ?9,"
               " summary = ?10, source_state = ?11, source_ms = ?12 WHERE id = ?13",
               {.number = head.stamp}, {.number = head.version}, {.number = head.is_fork},
               {.number = head.source}, {.number = head.ttl_ms}, {.number = head.expires_ms},
               {.number = map->head_checksum}, {.number = map->edits_checksum},
               {.number = wp_checksum_text(0, summary)}, {summary}, {.number = head.source_state},
               {.number = head.source_ms}, {id});
    announce(sql, WP_NOTIFY_CHANGED, map);
}

static wp_store_outcome put(wp_sql *sql, const wp_store_request *request, wp_map_record *map)
{
    uint64_t key = request->head.base;
    wp_text content = wp_writer_text(&request->content);
    if (!WP_SQL_QUERY(sql, "SELECT 1 FROM bases WHERE key = ?1", {.number = key})) {
        if (content.length == 0) {
            return WP_STORE_NO_BASE;
        }
        WP_SQL_RUN(sql, "INSERT INTO bases (key, checksum, content) VALUES (?1, ?2, ?3)",
                   {.number = key}, {.number = wp_checksum_text(wp_checksum_key(key), content)},
                   {content});
    }
    WP_SQL_RUN(sql,
               "INSERT INTO maps (id, base, stamp, version, head_checksum)"
               " VALUES (?1, ?2, 0, 0, 0) ON CONFLICT (id) DO UPDATE SET base = ?2",
               {wp_text_of(map->id)}, {.number = key});
    release(sql, map->id, &map->head);
    /* The new map's edits follow its base, not an earlier version. */
    map->head = (wp_map_head){.base = key};
    map->edits_checksum = wp_checksum_key(key);
    append(sql, request, map);
    return WP_STORE_DONE;
}

/* Marks a map as deleted. The row shrinks in place, so this works on a full disk. */
static void clear(wp_sql *sql, wp_map_record *map, wp_map_head head)
{
    wp_map_head old = map->head;
    set_head(map, head);
    WP_SQL_RUN(sql,
               "INSERT INTO maps (id, stamp, version, head_checksum) VALUES (?1, ?2, ?3, ?4)"
               " ON CONFLICT (id) DO UPDATE SET stamp = ?2, version = ?3, head_checksum = ?4,"
               " base = NULL, is_fork = NULL, source = NULL, ttl_ms = NULL, expires_ms = NULL,"
               " edits_checksum = NULL, summary_checksum = NULL, summary = NULL,"
               " source_state = NULL, source_ms = NULL",
               {wp_text_of(map->id)}, {.number = head.stamp}, {.number = head.version},
               {.number = map->head_checksum});
    release(sql, map->id, &old);
    announce(sql, WP_NOTIFY_DELETED, map);
}

static wp_store_outcome write_one(wp_sql *sql, const wp_store_request *request, wp_map_record *map)
{
    wp_sql_check_copy(sql, &request->summary);
    wp_sql_check_copy(sql, &request->edits);
    wp_sql_check_copy(sql, &request->content);
    bool needs_map = request->action == WP_STORE_APPEND || request->action == WP_STORE_TOUCH;
    if (map->head.stamp != request->expected_stamp || (needs_map && !map->head.exists)) {
        if (request->action != WP_STORE_TOUCH) {
            announce(sql, WP_NOTIFY_CONTESTED, map);
        }
        return WP_STORE_CONFLICT;
    }
    if (request->action == WP_STORE_PUT) {
        return put(sql, request, map);
    }
    if (request->action == WP_STORE_APPEND) {
        append(sql, request, map);
    } else if (request->action == WP_STORE_DELETE) {
        clear(sql, map, wp_deleted_head(&request->head));
    } else if (request->head.expires_ms > map->head.expires_ms) {
        wp_map_record_set_expiry(sql, map, request->head.expires_ms);
    }
    return WP_STORE_DONE;
}

/* Returns the group's record for an id, adding an absent one if needed. NULL if the group is
 * full. */
static wp_map_record *find_or_add(group *known, const char *id)
{
    for (size_t i = 0; i < known->count; i++) {
        if (strcmp(known->maps[i].id, id) == 0) {
            return &known->maps[i];
        }
    }
    if (known->count == GROUP_SIZE) {
        return NULL;
    }
    known->maps[known->count] = wp_map_record_absent(id);
    return &known->maps[known->count++];
}

static void read_members(wp_sql *sql, group *known)
{
    if (!sql->dialect->find_many) {
        for (size_t i = 0; i < known->count; i++) {
            known->maps[i] = wp_map_record_find(sql, known->maps[i].id);
        }
        return;
    }
    char ids[GROUP_SIZE * (WP_MAX_ID_BYTES + 1)];
    char *end = ids;
    for (size_t i = 0; i < known->count; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), known->maps[i].id);
    }
    for (wp_sql_row *row = WP_SQL_QUERY(sql, sql->dialect->find_many, {{ids, (size_t)(end - ids)}});
         row; row = sql->dialect->next(sql, row)) {
        wp_map_record found = wp_map_record_read(sql, row);
        wp_map_record *map = find_or_add(known, found.id);
        if (map) {
            *map = found;
        }
    }
}

size_t wp_write_stored(wp_sql *sql, wp_list_node *requests, size_t most)
{
    static const char *const refusals[] = {
        [WP_STORE_DONE] = "",
        [WP_STORE_CONFLICT] = "the stored map has changed",
        [WP_STORE_NO_BASE] = "the map's base is no longer stored",
    };
    size_t count = 0;
    for (wp_list_node *link = requests->next; link != requests && count < most;) {
        group known;
        known.count = 0;
        wp_list_node *end = link;
        for (; end != requests && count < most &&
               find_or_add(&known, WP_CONTAINER(end, wp_store_request, link)->id);
             end = end->next) {
            count++;
        }
        read_members(sql, &known);
        for (; link != end; link = link->next) {
            wp_store_request *request = WP_CONTAINER(link, wp_store_request, link);
            request->outcome = write_one(sql, request, find_or_add(&known, request->id));
            snprintf(request->cause, sizeof request->cause, "%s", refusals[request->outcome]);
        }
    }
    return count;
}

wp_store_outcome wp_write_found(wp_sql *sql, wp_store_request *found)
{
    wp_list_node requests;
    wp_list_init(&requests);
    wp_list_insert(&requests, &found->link);
    found->action = found->head.exists ? WP_STORE_PUT : WP_STORE_DELETE;
    wp_write_stored(sql, &requests, 1);
    return found->outcome;
}

bool wp_clear_expired(wp_sql *sql, uint64_t date_ms)
{
    group expired;
    expired.count = 0;
    for (wp_sql_row *row = WP_SQL_QUERY(sql,
                                        "SELECT " WP_RECORD_COLUMNS " FROM maps"
                                        " WHERE expires_ms > 0 AND expires_ms <= ?1 LIMIT ?2",
                                        {.number = date_ms}, {.number = GROUP_SIZE});
         row; row = sql->dialect->next(sql, row)) {
        wp_map_record map = wp_map_record_read(sql, row);
        if (wp_map_record_has_expired(&map, date_ms)) {
            expired.maps[expired.count++] = map;
        }
    }
    for (size_t i = 0; i < expired.count; i++) {
        clear(sql, &expired.maps[i], wp_deleted_head(&expired.maps[i].head));
    }
    return expired.count > 0;
}
