/* The steps of a path query, shared by the plain route and its stream. */
#pragma once

#include "query/query.h"

/* `from`, and all the rest: a picture has a `from` of its own, which may be left out. */
extern const wp_field wp_path_start_fields[];
extern const wp_field wp_path_fields[];

/* By wp_outcome, for those that are no success. */
extern const char *const wp_reason_names[];

bool wp_path_check(wp_query *query);

/* Sets `query->goals` from `to` or `targets`, `range` and `flee`. */
bool wp_path_read_goals(wp_query *query);

/* Starts `query->search`. `fallback` is the algorithm if the query names none. */
bool wp_path_start(wp_query *query, wp_algorithm fallback);

/* Searches until there is an outcome or `until_expanded` is reached: WP_ANSWERED for both. */
wp_progress wp_path_search(wp_query *query, const wp_slice *slice, uint64_t until_expanded);

/* Writes the members of the reply, once the search has an outcome. */
wp_progress wp_path_write(wp_query *query, const wp_slice *slice, wp_writer *out);
