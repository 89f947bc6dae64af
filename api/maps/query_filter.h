/* Resolves a query's movement options to its filter on one map, and words the refusals.
 *
 * Options come in layers: the query's own, then a batch's defaults, then the profile's. The first
 * to give an option wins, except that `costs` are merged, terrain by terrain. */
#pragma once

#include "engine/queries/filter.h"
#include "maps/document.h"
#include "json/query_fields.h"

/* What a route asks of its filter. */
typedef struct wp_query_filter_needs {
    bool has_space; /* the route works on this space alone */
    wp_space_kind space;
    bool takes_zones; /* it asks what a way costs */
    bool takes_seed;  /* the route has its own use for one */
} wp_query_filter_needs;

/* The options of a query that gives only `profile`. */
wp_query_options wp_options_naming(const char *profile);

/* `options` already hold the query's fields, what `defaults` (which may be NULL) adds to them, and
 * the fields' own defaults. This adds the profile's, and fills the filter. Any thread. */
bool wp_query_filter_resolve(wp_query_filter *filter, const wp_snapshot *snapshot,
                             wp_query_options *options, json_t *defaults,
                             wp_query_filter_needs needs, wp_problem *problem);

/* Refuses a field that was given but has no meaning on the filter's space. Also refuses a point
 * that has the wrong count of coordinates, or that should be a cell and is not. */
bool wp_query_filter_check_fields(const wp_query_filter *filter, const wp_fields *fields,
                                  void *request, wp_problem *problem);

/* Reads a point of a level. If it has no height, the problem tells the level's bounds. */
bool wp_read_level_point(const wp_map *level, json_t *value, wp_position *position,
                         wp_problem *problem);

/* Adds a level's bounds and up axis to what the problem says. Returns false. */
bool wp_fail_with_bounds(wp_problem *problem, const wp_map *level);

/* Checks that a point which was given has as many coordinates as the map's points. On a level, it
 * then sets the argument's `position`. */
bool wp_query_filter_check_point(const wp_query_filter *filter, wp_argument *given,
                                 wp_problem *problem);

/* Finds a terrain that a query names, or offers the nearest name. */
bool wp_find_terrain(const wp_terrains *terrains, const char *name, wp_terrain *terrain,
                     wp_problem *problem);

/* Refuses `costs`, which may be NULL, if it names a terrain that the map lacks. */
bool wp_check_terrains(const wp_map *map, json_t *costs, wp_problem *problem);

/* A few words for where something has a meaning, such as "space=mesh". */
const char *wp_space_mask_text(unsigned spaces);
