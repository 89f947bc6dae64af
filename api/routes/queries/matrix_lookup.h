/* A matrix from an index, which is asked for a square block at a time. */
#pragma once

#include "query/query.h"

typedef struct wp_matrix_lookup wp_matrix_lookup;

/* For the sources and the targets, in the query's arena. NULL if no index can answer all of it. */
wp_matrix_lookup *wp_matrix_lookup_create(wp_query *query, const wp_point_list sides[2]);

/* Works on `costs`, which has a row for each source. */
wp_progress wp_matrix_lookup_fill(wp_matrix_lookup *lookup, wp_query *query, const wp_slice *slice,
                                  double *costs);
