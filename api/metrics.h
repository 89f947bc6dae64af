/* What the API counts for /metrics. The loop alone. */
#pragma once

#include "api.h"
#include "json/prometheus.h"

typedef struct wp_metrics {
    struct wp_route_metrics *routes; /* a row for each route, then one for all else */
    size_t route_count;
    uint64_t batch_query_count;
} wp_metrics;

/* False when memory runs out. */
bool wp_metrics_init(wp_metrics *metrics);
void wp_metrics_free(wp_metrics *metrics);

/* The host's figures too. */
void wp_write_metrics(wp_writer *out, const wp_api *api);
