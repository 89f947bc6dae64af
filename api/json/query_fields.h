/* The tables of the fields that queries share. */
#pragma once

#include "json/fields.h"

enum {
    WP_DEFAULT_TIMEOUT_MS = 5000
};

/* For wp_movement_options. */
extern const wp_field wp_movement_fields[];

/* For the rest of wp_query_options: those of any query, of a stream, and of a batch's query. */
extern const wp_field wp_query_fields[];
extern const wp_field wp_stream_fields[];
extern const wp_field wp_batch_item_fields[];
