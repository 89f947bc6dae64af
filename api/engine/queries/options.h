/* Arguments, and the options that all queries share.
 *
 * A request is a struct with a wp_argument for each of its fields. A route's table of fields says
 * how each one is read. Requests that share fields share a struct, which must be their first
 * member, so that one table serves them all. */
#pragma once

#include "geometry/position.h"
#include "search/goals.h"

typedef struct wp_point_list {
    wp_position *points;
    size_t count;
} wp_point_list;

typedef struct wp_target_list {
    const wp_target *items;
    size_t count;
} wp_target_list;

/* Where a value came from, from the weakest source to the strongest. */
typedef enum wp_origin {
    WP_UNSET,     /* the argument holds its default, if it has one */
    WP_INHERITED, /* from a batch's defaults, or a profile */
    WP_GIVEN,     /* by the request itself */
} wp_origin;

/* The value of one field. Its row in the table says which member holds it. */
typedef struct wp_argument {
    wp_origin origin;
    /* A choice's index, or a bit for each of several choices. For a point, WP_SPATIAL means that it
     * has three coordinates, which cannot be put in `point` until the map's up axis is known. */
    int choice;
    struct json_t *json; /* the value as it was sent, or NULL if unset; opaque to the engine */
    union {
        bool flag;
        double number; /* an integer too: those are exact, being below 2^53 */
        const char *string;
        wp_point point;
        wp_position position; /* the same point, with its height on a level */
        /* Lists are read last, since what they may hold depends on the map. */
        wp_point_list list;
        wp_target_list targets;
    };
} wp_argument;

enum {
    WP_SPATIAL = 1
};

static inline bool wp_is_set(const wp_argument *argument)
{
    return argument->origin != WP_UNSET;
}

/* The number that was sent, or else `fallback`. */
static inline double wp_number_or(const wp_argument *argument, double fallback)
{
    return wp_is_set(argument) ? argument->number : fallback;
}

static inline const wp_position *wp_position_or_null(const wp_argument *point)
{
    return wp_is_set(point) ? &point->position : NULL;
}

/* The choices of `units`. */
enum {
    WP_UNITS_CELLS,
    WP_UNITS_WORLD
};

/* How an agent moves. A map's profiles are named sets of these. */
typedef struct wp_movement_options {
    wp_argument space, units, diagonal, diagonal_cost, costs, size, avoid, zones;
    wp_argument radius, raster_size, node_rule, edge_rule, sample_count, seed;
} wp_movement_options;

/* The first member of every query's request. */
typedef struct wp_query_options {
    wp_movement_options movement;
    wp_argument profile, min_version, timeout_ms;
    wp_argument every, interval_ms; /* for a stream */
    wp_argument op, id;             /* for a query in a batch */
} wp_query_options;
