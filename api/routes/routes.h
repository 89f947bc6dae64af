/* The routes. Dispatch, batches and the OpenAPI document all read this one table. */
#pragma once

#include "json/query_fields.h"

typedef struct wp_job wp_job;
typedef struct wp_operation wp_operation;

typedef enum wp_method {
    WP_GET = 1,
    WP_POST = 2,
    WP_PUT = 4,
    WP_DELETE = 8,
    WP_PATCH = 16,
} wp_method;

/* The methods' names, in the order of their bits, and then NULL. */
extern const char *const wp_method_names[];

typedef struct wp_route {
    unsigned methods;
    const char *path; /* "{id}" stands for a map's id */
    const char *name; /* as an `op`, in the metrics and in OpenAPI */
    const char *help;
    wp_fields fields;
    size_t request_size; /* of the struct that the fields are read into */
    const char *reply;   /* its schema's name in schemas.json; NULL if there is no body */
    /* Called on the loop, with the fields read and, unless it is a write, the map held. */
    void (*handle)(wp_job *job);
    const wp_operation *operation; /* for a query */
    bool is_upload;                /* the body is a map, not the fields */
    bool is_write;
    bool is_stream;
    bool is_image;     /* its reply is never JSON */
    bool is_text;      /* its reply is text/plain */
    bool is_public;    /* it needs no token */
    bool only_watches; /* it does not count as a use of the map, against its ttl_s */
} wp_route;

/* Each has a `wp_NAME_route` in this folder. The routes of one path must be neighbours. */
/* clang-format off */
#define WP_ROUTES(X) \
    X(path) \
    X(batch) \
    X(stream_path) \
    X(matrix) \
    X(field) \
    X(stream_field) \
    X(reachable) \
    X(stream_reachable) \
    X(locate) \
    X(nearest) \
    X(raycast) \
    X(slide) \
    X(random) \
    X(smooth) \
    X(components) \
    X(mesh) \
    X(network) \
    X(plan) \
    X(stream_plan) \
    X(steer) \
    X(stream_steer) \
    X(image) \
    X(put_map) \
    X(get_map) \
    X(edit_map) \
    X(delete_map) \
    X(export_map) \
    X(watch_map) \
    X(list_maps) \
    X(limits) \
    X(health) \
    X(ready) \
    X(metrics) \
    X(openapi)
/* clang-format on */

#define WP_DECLARE_ROUTE(name) extern const wp_route wp_##name##_route;
WP_ROUTES(WP_DECLARE_ROUTE)
#undef WP_DECLARE_ROUTE

/* Ends with NULL. */
extern const wp_route *const wp_routes[];

#define WP_ROUTES_EACH(route)                                                                      \
    for (const wp_route *const *row_ = wp_routes, *(route) = *row_; (route); (route) = *++row_)

/* Whether a batch may name the route as an `op`. */
static inline bool wp_route_is_batchable(const wp_route *route)
{
    return route->operation && !route->is_stream && !route->is_image;
}
