/* Maps are read and written as a daemon does it, so every checksum is verified on the way. Their
 * heads stay the same, deleted ones too, so versions go on from where they were. */
#include "store/copy.h"

#include <stdio.h>

#include "log.h"
#include "store/database.h"
#include "store/migration.h"
#include "store/reading.h"
#include "store/writing.h"

enum {
    /* Each database waits in a transaction while the other works, perhaps on a large map. */
    TIMEOUT_MS = 120000
};

typedef struct store_copy {
    wp_sql *from;
    wp_sql *to;
    size_t map_count;
    size_t damaged_count;
} store_copy;

/* Reads with a date of 0, at which nothing has expired: the daemon that serves the copy judges
 * expiry. A base is read only for the first map that uses it. */
static void copy_map(store_copy *copy, const char *id)
{
    wp_store_request request = {.action = WP_STORE_FIND, .id = id};
    wp_read_stored(copy->from, &request, (wp_store_time){0});
    if (wp_sql_is_sound(copy->from) && wp_write_found(copy->to, &request) == WP_STORE_NO_BASE) {
        request.action = WP_STORE_READ_BASE;
        wp_read_stored(copy->from, &request, (wp_store_time){0});
        if (wp_sql_is_sound(copy->from)) {
            wp_write_found(copy->to, &request);
        }
    }
    copy->map_count += wp_sql_is_sound(copy->from) && request.head.exists;
    wp_store_failure damage;
    if (wp_take_damage(copy->from, &damage)) {
        wp_log("left out \"%s\": %s", id, damage.cause);
        copy->damaged_count++;
    }
    wp_store_request_free(&request);
}

/* Advances `id` to the next id that has ever been stored. Returns false after the last. */
static bool find_next(wp_sql *sql, char *id, size_t size)
{
    wp_sql_row *row = WP_SQL_QUERY(sql, "SELECT id FROM maps WHERE id > ?1 ORDER BY id LIMIT 1",
                                   {wp_text_of(id)});
    if (!row) {
        return false;
    }
    wp_text found = sql->dialect->text(sql, row, 0);
    char next[WP_MAX_ID_BYTES + 1];
    snprintf(next, sizeof next, "%.*s", (int)found.length, found.bytes);
    if (strcmp(next, id) <= 0) {
        return wp_store_fail(&sql->failure, WP_STORE_DAMAGED, "its index of ids is damaged");
    }
    snprintf(id, size, "%s", next);
    return true;
}

static void copy_maps(store_copy *copy)
{
    char id[WP_MAX_ID_BYTES + 1] = "";
    if (find_next(copy->to, id, sizeof id)) {
        wp_store_fail(&copy->to->failure, WP_STORE_CONFLICT,
                      "it has been used already, for \"%s\": name a new one", id);
    }
    while (wp_sql_is_sound(copy->to) && find_next(copy->from, id, sizeof id)) {
        copy_map(copy, id);
    }
    if (copy->from->is_format_1) {
        wp_migrate_format_1(copy->to);
    } else {
        wp_outage_set_last_served(copy->to, wp_outage_last_served(copy->from));
    }
}

static bool log_failure(const char *verb, const char *location, const wp_store_failure *failure)
{
    wp_log("cannot %s %s: %s", verb, wp_location_name(location), failure->cause);
    return false;
}

static bool copy_between(wp_database *source, const char *from, wp_database *target, const char *to)
{
    store_copy copy = {.from = source->reader, .to = target->writer};
    wp_store_failure reading = {0};
    wp_store_failure writing = {0};
    if (!target->begin(target, &writing)) {
        return log_failure("write to", to, &writing);
    }
    copy.from->dialect->begin_reading(copy.from);
    copy_maps(&copy);
    if (!copy.from->dialect->end(copy.from, &reading)) {
        copy.to->failure = reading;
        target->commit(target, &writing);
        return log_failure("read", from, &reading);
    }
    if (!target->commit(target, &writing)) {
        return log_failure("write to", to, &writing);
    }
    wp_log("copied %zu map%s to %s", copy.map_count, copy.map_count == 1 ? "" : "s",
           wp_location_name(to));
    return copy.damaged_count == 0;
}

bool wp_copy_store(const char *from, const char *to)
{
    wp_store_failure failure = {0};
    wp_database *source = wp_database_open(from, (wp_database_options){true, TIMEOUT_MS}, &failure);
    if (!source) {
        return log_failure("read", from, &failure);
    }
    wp_database *target = wp_database_open(to, (wp_database_options){false, TIMEOUT_MS}, &failure);
    bool is_whole =
        target ? copy_between(source, from, target, to) : log_failure("write to", to, &failure);
    if (target) {
        target->close(target);
    }
    source->close(source);
    return is_whole;
}
