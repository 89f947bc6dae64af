/* Reading the queries of a batch. */
#pragma once

#include "query/query.h"

/* Refuses `defaults` that no query could use, or that have wrong values. It may be NULL. */
bool wp_batch_check_defaults(json_t *defaults, const wp_map *map, const wp_limits *limits,
                             wp_problem *problem);

/* Reads `item` into the query's arguments, and prepares the query. */
bool wp_batch_read_item(wp_query *query, json_t *item, json_t *defaults);
