/* Reading the queries of a batch. */
#pragma once

#include "query/call.h"

/* Refuses `defaults` that no query could use, or that have wrong values. It may be NULL. */
bool wp_batch_check_defaults(json_t *defaults, const wp_map *map, const wp_limits *limits,
                             wp_problem *problem);

/* The size of the largest request that a query of a batch can have. */
size_t wp_batch_request_size(void);

/* Reads `item` into the call's request, and prepares the call. */
bool wp_batch_read_item(wp_call *call, json_t *item, json_t *defaults);
