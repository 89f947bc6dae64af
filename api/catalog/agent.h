/* From a query's movement options to how its agent moves on one map.
 *
 * Options come in layers: the query's own, then a batch's defaults, then the profile's. The first
 * to give an option wins, except that `costs` are merged, terrain by terrain. */
#pragma once

#include "arguments.h"
#include "catalog/snapshot.h"
#include "map/recipe.h"

/* A zeroed agent is empty. */
typedef struct wp_agent {
    wp_movement movement;
    wp_recipe recipe;
    WP_ARRAY(double) prices; /* used if they differ from the map's */
} wp_agent;

/* `arguments` already hold the query's fields and what `defaults` (which may be NULL) adds to
 * them. This adds the profile's. Any thread. */
bool wp_agent_resolve(wp_agent *agent, const wp_snapshot *snapshot, wp_arguments *arguments,
                      json_t *defaults, wp_problem *problem);

void wp_agent_free(wp_agent *agent);

/* The price in a value of a WP_PRICES field. */
double wp_price_of(json_t *value);
