/* The queries about straight lines: raycast, slide and smooth. Each needs a space with a surface.
 */
#pragma once

#include "engine/queries/query.h"

/* The request of a raycast, and of a slide. */
typedef struct wp_move_request {
    wp_query_options common;
    wp_argument from, to;
} wp_move_request;

typedef struct wp_raycast_result {
    bool is_clear;
    /* The rest are set only if a wall was met. */
    wp_position hit;
    wp_position normal;
    double fraction;
    bool starts_off_level; /* the map is a level, and `from` is on none of its floors */
} wp_raycast_result;

wp_raycast_result wp_query_raycast(const wp_query *query, const wp_move_request *request);

typedef struct wp_slide_result {
    bool can_move; /* `from` is walkable */
    wp_position end;
} wp_slide_result;

wp_slide_result wp_query_slide(const wp_query *query, const wp_move_request *request);

typedef struct wp_smooth_request {
    wp_query_options common;
    wp_argument path;
    wp_position start; /* its first point, which is needed before the rest are read */
} wp_smooth_request;

typedef struct wp_smooth_result {
    size_t blocked_at; /* the first segment that is not clear, or SIZE_MAX */
    wp_path path;      /* the caller frees it, even after a failure */
} wp_smooth_result;

wp_status wp_query_smooth(const wp_query *query, const wp_smooth_request *request,
                          wp_smooth_result *result);
