/* One version of a map. It never changes, so any thread may read it and none takes a lock. */
#pragma once

#include "geometry/point.h"
#include "grid/cells.h"
#include "map/terrains.h"

/* A map in the plainest form, as a file's reader leaves it. A zeroed one is empty. */
typedef struct wp_description {
    wp_terrains terrains;
    int32_t width;
    int32_t height;
    wp_terrain *cells; /* by rows */
} wp_description;

typedef struct wp_map {
    wp_terrains terrains;
    size_t *terrain_uses; /* how many cells have each */
    wp_box bounds;
    wp_cells cells;
    size_t held_bytes;
} wp_map;

void wp_description_free(wp_description *description);

/* Takes what it can from `description`, which the caller still frees. */
wp_status wp_map_create(wp_map **created, wp_description *description);

/* Accepts NULL. */
void wp_map_destroy(wp_map *map);

/* Sums up a price for each of the map's terrains. The result borrows `of_terrain`. */
wp_prices wp_map_prices(const wp_map *map, const double *of_terrain);

/* How many cells are walkable at the map's own prices. */
size_t wp_map_walkable_cells(const wp_map *map);
