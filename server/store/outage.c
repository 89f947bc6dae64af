#include "store/outage.h"

#include "store/map_record.h"

uint64_t wp_outage_last_served(wp_sql *sql)
{
    wp_sql_row *row = sql->dialect->query(sql, "SELECT served_ms FROM service", WP_SQL_NO_VALUES);
    return row ? sql->dialect->number(row, 0) : 0;
}

/* The date never decreases. Otherwise replicas whose clocks differ would keep finding outages. */
void wp_outage_set_last_served(wp_sql *sql, uint64_t date_ms)
{
    WP_SQL_RUN(sql, "UPDATE service SET served_ms = ?1 WHERE served_ms < ?1", {.number = date_ms});
}

uint64_t wp_outage_length(wp_sql *sql, wp_store_time now)
{
    uint64_t served_ms = now.date_ms > 0 ? wp_outage_last_served(sql) : 0;
    uint64_t gap_ms = now.date_ms > served_ms ? now.date_ms - served_ms : 0;
    return gap_ms > now.usual_gap_ms ? gap_ms : 0;
}

/* An outage leaves no map with more than its whole ttl. That is the right date for one that was
 * used after the last record, and the safe one if the outage's start is unknown. */
uint64_t wp_outage_expiry(const wp_map_head *head, uint64_t outage_ms, uint64_t date_ms)
{
    uint64_t latest_ms = date_ms + head->ttl_ms;
    if (head->expires_ms == 0 || head->expires_ms >= latest_ms) {
        return head->expires_ms;
    }
    uint64_t moved_ms = head->expires_ms + outage_ms;
    return moved_ms < latest_ms ? moved_ms : latest_ms;
}

typedef struct outage {
    uint64_t length_ms;
    uint64_t end_ms;
} outage;

static void move_expiry(wp_sql *sql, wp_map_record *map, void *context)
{
    const outage *past = context;
    uint64_t expires_ms = wp_outage_expiry(&map->head, past->length_ms, past->end_ms);
    if (expires_ms != map->head.expires_ms) {
        wp_map_record_set_expiry(sql, map, expires_ms);
    }
}

bool wp_outage_record_service(wp_sql *sql, wp_store_time now)
{
    if (!sql->dialect->query(sql, "SELECT 1 FROM maps WHERE expires_ms > 0 LIMIT 1",
                             WP_SQL_NO_VALUES)) {
        return false;
    }
    outage past = {wp_outage_length(sql, now), now.date_ms};
    if (past.length_ms > 0) {
        wp_map_records_visit(sql, move_expiry, &past);
    }
    wp_outage_set_last_served(sql, now.date_ms);
    return true;
}
