/* What the routes that take a list of `agents` have in common. */
#pragma once

#include "query/query.h"

/* Part of an operation's check. It refuses a `size`, offering `instead`. */
bool wp_check_agents(wp_query *query, const char *instead);

typedef bool wp_query_filter_reader(wp_query *query, json_t *item, size_t index);

/* Reads on from the agent at `next`, which it counts up. WP_ANSWERED after the last. */
wp_progress wp_read_agents(wp_query *query, const wp_slice *slice, wp_query_filter_reader *read,
                           size_t *next);
