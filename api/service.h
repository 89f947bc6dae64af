/* What all jobs share. */
#pragma once

#include "api.h"
#include "engine/catalog/catalog.h"
#include "metrics.h"
#include "search/pool.h"

struct wp_api {
    /* Any thread. */
    wp_host *host;
    wp_limits limits;
    wp_search_pool *searches;
    wp_writer openapi;
    atomic_bool is_stopping;

    /* The loop alone. */
    wp_catalog catalog;
    size_t stream_count;
    bool is_draining;
    wp_metrics metrics;
};
