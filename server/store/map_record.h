/* A row of the table `maps`. */
#pragma once

#include "store/sql.h"

/* The columns that a query must select for wp_map_record_read. */
#define WP_FORMAT_1_COLUMNS                                                                        \
    "id, stamp, version, base, is_fork, source, ttl_ms, expires_ms, head_checksum, "               \
    "edits_checksum, summary_checksum, summary"
#define WP_RECORD_COLUMNS WP_FORMAT_1_COLUMNS ", source_state, source_ms"

typedef struct wp_map_record {
    char id[WP_MAX_ID_BYTES + 1];
    wp_map_head head;
    uint32_t head_checksum;
    uint32_t edits_checksum;
    uint32_t summary_checksum;
    wp_text summary; /* lasts as long as the row that it was read from */
} wp_map_record;

wp_map_record wp_map_record_read(wp_sql *sql, wp_sql_row *row);

/* The record of an id that has never been stored: an empty head with a valid checksum. */
wp_map_record wp_map_record_absent(const char *id);

wp_map_record wp_map_record_find(wp_sql *sql, const char *id);

/* Visits each map that exists, in the order of the ids. The visitor may write to the store, and is
 * given no summary. */
void wp_map_records_visit(wp_sql *sql,
                          void (*visit)(wp_sql *sql, wp_map_record *map, void *context),
                          void *context);

/* Stores another `expires_ms`. */
void wp_map_record_set_expiry(wp_sql *sql, wp_map_record *map, uint64_t expires_ms);

/* The checksum that its head should have. */
uint32_t wp_map_record_checksum(const wp_map_record *map);

static inline bool wp_map_record_is_sound(const wp_map_record *map)
{
    return map->head_checksum == wp_map_record_checksum(map);
}

bool wp_map_record_has_expired(const wp_map_record *map, uint64_t date_ms);

static inline wp_map_head wp_deleted_head(const wp_map_head *head)
{
    return (wp_map_head){.stamp = head->stamp, .version = head->version};
}
