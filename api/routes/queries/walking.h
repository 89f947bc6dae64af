/* What a path query has of its own when its algorithm is a walker. */
#pragma once

#include "query/query.h"

/* Refuses the walkers' options where the algorithm has no use for them, and goals that it cannot
 * head for. For any algorithm. */
bool wp_walk_check(wp_query *query);

/* They borrow from the query, once it has its space. */
wp_walk_options wp_walk_options_of(const wp_query *query);
