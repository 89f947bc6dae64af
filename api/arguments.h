/* Every field that a request can have. The rows that describe them are in arguments.c, and the
 * routes that take each table are in routes.c. */
#pragma once

#include "wire/fields.h"

typedef struct wp_arguments {
    wp_argument profile, space, units, diagonal, diagonal_cost, costs;
    wp_argument min_version, timeout_ms;
    wp_argument from, to, algorithm, heuristic, weight, detail, max_cost, max_expansions;
    wp_argument every, interval_ms;
    wp_argument queries, defaults, op, id;
    wp_argument format, profiles, wait, rows, cells;
    wp_argument after, limit;
} wp_arguments;

enum {
    WP_UNITS_CELLS,
    WP_UNITS_WORLD
};

enum {
    WP_DEFAULT_TIMEOUT_MS = 5000
};

extern const char *const wp_algorithm_names[];

extern const wp_field wp_movement_fields[];
extern const wp_field wp_query_fields[];
extern const wp_field wp_path_fields[];
extern const wp_field wp_stream_fields[];
extern const wp_field wp_batch_fields[];
extern const wp_field wp_batch_item_fields[];
extern const wp_field wp_upload_fields[];
extern const wp_field wp_native_fields[];
extern const wp_field wp_summary_fields[];
extern const wp_field wp_list_fields[];
