/* The terrains of a map: their names, and the map's own price for each. A zeroed table is empty. */
#pragma once

#include "base/containers/array.h"
#include "base/status.h"
#include "search/movement.h"

typedef struct wp_terrains {
    size_t count;
    WP_ARRAY(char *) names;
    WP_ARRAY(double) prices;      /* INFINITY where blocked */
    WP_ARRAY(wp_terrain) by_name; /* in the order of their names */
} wp_terrains;

bool wp_terrains_find(const wp_terrains *terrains, const char *name, wp_terrain *terrain);

/* Sets the price of the terrain of that name, adding it if it is new. */
wp_status wp_terrains_set(wp_terrains *terrains, const char *name, double price);

/* Returns a reference-counted copy, whose prices may still be set, or NULL when memory runs out. */
wp_terrains *wp_terrains_copy(const wp_terrains *terrains);

void wp_terrains_free(wp_terrains *terrains);
