/* How an agent moves: what it may cross, and what that costs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WP_SQRT2 1.4142135623730951

/* An index into a map's terrains. */
typedef uint16_t wp_terrain;

enum {
    WP_MAX_TERRAINS = 1024
};

/* When a diagonal step is allowed, by the two cells that it passes between. */
typedef enum wp_diagonal {
    WP_DIAGONAL_NEVER,
    WP_DIAGONAL_NO_CORNERS, /* both are open */
    WP_DIAGONAL_ONE_CORNER, /* at least one is */
    WP_DIAGONAL_ALWAYS,
} wp_diagonal;

/* What a unit of length costs on each terrain of one map. */
typedef struct wp_prices {
    const double *of_terrain; /* borrowed; INFINITY where blocked */
    double least;             /* among the walkable terrains that occur on the map */
    double most;
    bool uniform; /* the two are equal */
    size_t count; /* of the terrains */
} wp_prices;

/* Returns a copy whose prices are in `room`, which has space for a price for each terrain. */
static inline wp_prices wp_prices_copy(const wp_prices *prices, double *room)
{
    wp_prices copy = *prices;
    for (size_t i = 0; i < prices->count; i++) {
        room[i] = prices->of_terrain[i];
    }
    copy.of_terrain = room;
    return copy;
}

typedef struct wp_movement {
    wp_diagonal diagonal;
    double diagonal_cost; /* where cells are not square it is √2, and stands for the true length */
    wp_prices prices;
    /* Borrowed; NULL if the map has no links. Searches and floods replace it with the links as
     * placed on their own space. */
    const struct wp_offmesh_links *offmesh_links;
} wp_movement;
