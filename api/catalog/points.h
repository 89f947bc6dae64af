/* Reading a query's points and shapes, as its agent's space takes them. Any thread. */
#pragma once

#include "catalog/query_filter.h"
#include "search/goals.h"

typedef struct wp_point_reader {
    const wp_map *map;
    const wp_query_filter *agent;
    wp_arena *arena; /* for all that is read */
    wp_problem *problem;
} wp_point_reader;

typedef struct wp_point_list {
    wp_position *points;
    size_t count;
} wp_point_list;

/* Makes a list with room for so many, which are not set. */
bool wp_allocate_point_list(const wp_point_reader *reader, size_t count, wp_point_list *places);

/* A list that is absent has no points. */
bool wp_read_point_list(const wp_point_reader *reader, const char *name, json_t *list,
                        wp_point_list *places);

/* Sets the narrowing's shapes from `avoid` and, where they have a meaning, `zones`. */
bool wp_read_query_overlay(const wp_point_reader *reader, const wp_movement_options *arguments,
                           wp_query_overlay *overlay);

/* Sets the plan's targets. */
bool wp_read_targets(const wp_point_reader *reader, json_t *list, wp_goals_plan *plan);
