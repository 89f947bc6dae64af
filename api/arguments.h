/* The fields of the query routes. */
#pragma once

#include "json/query_fields.h"

typedef struct wp_arguments {
    union {
        wp_query_options common;
        struct {
            wp_argument space, units, diagonal, diagonal_cost, costs, size, avoid, zones;
            wp_argument radius, raster_size, node_rule, edge_rule, sample_count, seed;
            wp_argument profile, min_version, timeout_ms, every, interval_ms, op, id;
        };
    };
    wp_argument from, to, algorithm, heuristic, weight, detail, max_cost, max_expansions;
    wp_argument snap, partial, smooth, targets, via, range, flee;
    wp_argument max_steps, escape, attraction, rejection, tilt, step;
    wp_argument sources, window, flow, order, show, width, format;
    wp_argument point, points, path, max_distance, reachable_from, count, around, within;
    wp_argument agents, improve_ms, dt, steps, horizon;
} wp_arguments;

#define WP_ARGUMENT(...) WP_ROW(wp_arguments, __VA_ARGS__)

enum {
    WP_FIELD_JSON,
    WP_FIELD_BINARY
};
