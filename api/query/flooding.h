/* A query's own flood. */
#pragma once

#include "query/query.h"

/* Begins it on `space`, from the query's goals and within its `max_cost`. `wanted` may be NULL. */
bool wp_begin_flood(wp_query *query, const wp_space *space, wp_direction direction,
                    const wp_point_list *wanted);

/* The same, from one walkable point. */
bool wp_begin_flood_at(wp_query *query, const wp_space *space, const wp_location *source,
                       wp_direction direction, const wp_point_list *wanted);

/* Steps it until it is done or, if it has an observer, a `progress` is due: WP_ANSWERED for both.
 */
wp_progress wp_run_flood(wp_query *query, const wp_slice *slice);
