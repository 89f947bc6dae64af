/* The path query. */
#pragma once

#include "engine/queries/query.h"

typedef struct wp_path_request {
    wp_query_options common;
    wp_argument from, to, targets, via, range, flee;
    wp_argument algorithm, heuristic, weight, detail, snap, partial, smooth;
    wp_argument max_cost, max_expansions;
    wp_argument max_steps, escape, attraction, rejection, tilt, step; /* for walkers */
} wp_path_request;

typedef struct wp_path_result {
    wp_outcome outcome;
    /* The query's search holds it. It is NULL unless a whole or a partial path was found. */
    const wp_path *path;
    size_t target; /* which one a found path ends at */
    bool may_snap;
    bool has_snapped_start, has_snapped_via, has_snapped_goal;
    bool is_optimal;
    const char *algorithm;
    uint64_t expanded;
} wp_path_result;

wp_progress wp_query_path(wp_query *query, const wp_path_request *request, const wp_slice *slice,
                          wp_path_result *result);

/* The steps of that, for a stream or a picture. */

/* Sets the query's goals from `to` or `targets`, `range` and `flee`. */
bool wp_query_set_path_goals(wp_query *query, const wp_path_request *request);

/* Starts the query's search. `fallback` is the algorithm if the request names none. */
bool wp_query_start_path(wp_query *query, const wp_path_request *request, wp_algorithm fallback);

/* Searches until there is an outcome or `until_expanded` is reached: WP_ANSWERED for both. */
wp_progress wp_query_search_path(wp_query *query, const wp_slice *slice, uint64_t until_expanded);

/* Traces the path, once the search has an outcome. */
bool wp_query_finish_path(wp_query *query, wp_detail detail, wp_path_result *result);
