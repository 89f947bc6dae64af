/* The queries that a flood answers: reachable, and distance fields. */
#pragma once

#include "engine/queries/query.h"
#include "grid/edit/cover.h"
#include "search/floods/fill.h"

typedef struct wp_reachable_request {
    wp_query_options common;
    wp_argument from, max_cost;
    wp_argument order; /* for a stream */
} wp_reachable_request;

typedef struct wp_reachable_result {
    wp_fill *fill;   /* the query's state: all that was reached, the cheapest first */
    double cost_out; /* to add to each of those costs */
    bool is_optimal;
    bool is_too_many; /* there are over `most_cells`, so none is listed */
} wp_reachable_result;

wp_progress wp_query_reachable(wp_query *query, const wp_reachable_request *request,
                               size_t most_cells, const wp_slice *slice,
                               wp_reachable_result *result);

/* A field's result is a flood. It may be as large as the map and is shared through a cache, so it
 * is read a point or a row at a time. */
typedef struct wp_distances_request {
    wp_query_options common;
    wp_argument targets, max_cost, points, window, flow, format;
} wp_distances_request;

/* Begins the query's flood, which may be watched or handed to the cache. The query is placed. */
bool wp_query_begin_field(wp_query *query, const wp_distances_request *request);

/* Reads the cost at a position, once that is snapped, and where to go next from there. */
wp_status wp_query_read_field(const wp_query *query, const wp_flood *field, wp_position position,
                              wp_reading *reading);

/* The cells of a grid whose centres are in a rect, on the map or off it. */
wp_window wp_field_window(const wp_space *grid, const double rect[4]);

/* Reads row `y` of a window on a grid's field. What is blocked or outside the map costs -1, and has
 * no step. `steps` may be NULL. */
void wp_read_field_row(const wp_flood *field, wp_window window, int32_t y, double *costs,
                       wp_cell *steps);
