/* Time in which no daemon serves a store does not count towards a map's ttl.
 *
 * While any map has one, each daemon records every second or so that the store is being served. A
 * longer gap since the last record is an outage, and whoever finds it moves every expiry date on by
 * its length. Until then, reads add it to the dates that they find. A copy or a backup has the
 * record too, so the time until it is started is an outage like any other. */
#pragma once

#include "store/sql.h"

typedef struct wp_store_time {
    uint64_t date_ms; /* since 1970. With 0 nothing has expired, and dates are as they are stored */
    /* The longest gap that does not count as an outage. It is 0 if this daemon was itself cut
     * off. */
    uint64_t usual_gap_ms;
} wp_store_time;

/* When the store was last known to be served; 0 if that is unknown. */
uint64_t wp_outage_last_served(wp_sql *sql);
void wp_outage_set_last_served(wp_sql *sql, uint64_t date_ms);

/* The length of any outage that has not yet been added to the stored dates. It is usually 0. */
uint64_t wp_outage_length(wp_sql *sql, wp_store_time now);

/* The date at which a map expires, after an outage that ends at `date_ms`. */
uint64_t wp_outage_expiry(const wp_map_head *head, uint64_t outage_ms, uint64_t date_ms);

/* Moves the dates on if there has been an outage, and records that the store is served. Writes
 * nothing, and returns false, if no map has a ttl. */
bool wp_outage_record_service(wp_sql *sql, wp_store_time now);
