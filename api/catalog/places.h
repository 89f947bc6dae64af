/* Reading a query's points and shapes, as its agent's space takes them. Any thread. */
#pragma once

#include "catalog/agent.h"
#include "search/goals.h"

typedef struct wp_place_reader {
    const wp_map *map;
    const wp_agent *agent;
    wp_arena *arena; /* for all that is read */
    wp_problem *problem;
} wp_place_reader;

/* A list that is absent has no points. */
bool wp_read_places(const wp_place_reader *reader, const char *name, json_t *list,
                    wp_point **points, size_t *count);

/* Sets the narrowing's shapes from `avoid` and, where they have a meaning, `zones`. */
bool wp_read_narrowing(const wp_place_reader *reader, const wp_arguments *arguments,
                       wp_narrowing *narrowing);

/* Sets the plan's targets. */
bool wp_read_targets(const wp_place_reader *reader, json_t *list, wp_goals_plan *plan);
