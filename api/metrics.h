/* What the API counts for /metrics. The loop alone. */
#pragma once

#include "api.h"
#include "json/prometheus.h"

typedef enum wp_index_ending {
    WP_INDEX_BUILT,
    WP_INDEX_GIVEN_UP,
    WP_INDEX_CANCELLED,
    WP_INDEX_ENDING_COUNT,
} wp_index_ending;

typedef struct wp_metrics {
    struct wp_route_metrics *routes; /* a row for each route, then one for all else */
    size_t route_count;
    uint64_t batch_query_count;
    uint64_t trim_count;
    uint64_t index_endings[WP_INDEX_ENDING_COUNT];
    uint64_t index_ns;
} wp_metrics;

/* False when memory runs out. */
bool wp_metrics_init(wp_metrics *metrics);
void wp_metrics_free(wp_metrics *metrics);

/* The host's figures too. */
void wp_write_metrics(wp_writer *out, const wp_api *api);
