/* Reads a query's points and shapes from JSON, as its filter's space takes them. Any thread. */
#pragma once

#include "maps/query_filter.h"

typedef struct wp_point_reader {
    const wp_query_filter *filter;
    wp_arena *arena; /* for all that is read */
    wp_problem *problem;
} wp_point_reader;

bool wp_read_query_point(const wp_point_reader *reader, json_t *value, wp_position *position);

/* These two set the argument's `list` or `targets` from its JSON, unless it is unset. */
bool wp_read_point_list(const wp_point_reader *reader, const char *name, wp_argument *argument);
bool wp_read_targets(const wp_point_reader *reader, wp_argument *argument);

/* Sets the overlay's shapes from `avoid` and, where they have a meaning, `zones`. */
bool wp_read_query_overlay(const wp_point_reader *reader, const wp_movement_options *options,
                           wp_query_overlay *overlay);
