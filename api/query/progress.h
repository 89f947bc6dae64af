/* What the events of all searches' streams have in common. */
#pragma once

#include "query/call.h"

/* The phases of a stream, which writes `start`, then `progress` as it runs, and then `result`.
 * A plain route that shares its code with a stream uses them too. */
enum {
    WP_STREAM_STARTING,
    WP_STREAM_RUNNING,
    WP_STREAM_ENDING
};

/* Writes an event's name and opens its object. The stream has written all before that. */
void wp_open_event(wp_writer *out, const char *name);

/* How many expansions each `progress` is to list. */
uint64_t wp_expansions_per_event(const wp_call *call);

/* Writes a `progress` of what the query's observer has seen, and empties the observer. `best` may
 * be NULL. */
wp_progress wp_write_progress(wp_call *call, uint64_t expanded, const wp_path *best,
                              wp_writer *out);

/* Writes a `start`. Either point may be NULL, or unset. */
wp_progress wp_write_start(wp_call *call, const char *algorithm, const wp_argument *from,
                           const wp_argument *to, wp_writer *out);
