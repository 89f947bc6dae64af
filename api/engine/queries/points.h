/* The queries about points: locate, nearest, random and components. */
#pragma once

#include "engine/queries/query.h"
#include "search/components/linked_components.h"

/* The query must have `needs_components`. */
typedef struct wp_locate_request {
    wp_query_options common;
    wp_argument point;
} wp_locate_request;

typedef struct wp_locate_result {
    bool is_walkable;
    int64_t component;   /* -1 unless it is walkable */
    int64_t index;       /* of its cell, polygon or node; likewise */
    const char *terrain; /* NULL unless it is on a walkable surface */
    double clearance;    /* NAN if the space has no surface */
    double height;       /* NAN unless it is on a floor of a level */
} wp_locate_result;

wp_status wp_query_point(const wp_query *query, const wp_locate_request *request,
                         wp_locate_result *result);

/* With `reachable_from`, this query and the next must have `needs_components`. */
typedef struct wp_nearest_request {
    wp_locate_request locate;
    wp_argument max_distance, reachable_from;
} wp_nearest_request;

typedef struct wp_nearest_result {
    bool is_found;
    wp_position position;
    double distance;
    uint32_t node; /* on a network */
} wp_nearest_result;

wp_progress wp_query_nearest(wp_query *query, const wp_nearest_request *request,
                             const wp_slice *slice, wp_nearest_result *result);

typedef struct wp_random_request {
    wp_query_options common;
    wp_argument count, around, within, reachable_from;
} wp_random_request;

/* Appends to `points`, which the caller frees even after a failure. */
wp_status wp_query_random(const wp_query *query, const wp_random_request *request,
                          wp_positions *points);

/* The query must have `needs_components`. */
typedef struct wp_components_request {
    wp_query_options common;
    wp_argument points, format;
} wp_components_request;

typedef struct wp_components_result {
    wp_linked_components components; /* the caller frees them, even after a failure */
    int32_t *labels;                 /* of the request's points: -1 for one that is not walkable */
} wp_components_result;

wp_status wp_query_components(wp_query *query, const wp_components_request *request,
                              wp_components_result *result);

/* Sets the label of each cell in one row of the query's grid. */
void wp_query_label_row(const wp_query *query, const wp_components_result *result, int32_t y,
                        int32_t *labels);
