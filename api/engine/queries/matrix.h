/* The matrix query: the cost from each source to each target. */
#pragma once

#include "engine/queries/query.h"

typedef struct wp_matrix_request {
    wp_query_options common;
    wp_argument sources, targets, snap, max_cost;
} wp_matrix_request;

typedef struct wp_matrix_result {
    double *costs; /* a row for each source, with INFINITY where there is no path */
    bool is_optimal;
} wp_matrix_result;

/* This places the query itself, since what is avoided depends on the source. */
wp_progress wp_query_matrix(wp_query *query, const wp_matrix_request *request,
                            const wp_slice *slice, wp_matrix_result *result);
