/* Random grids, and a plain Dijkstra over them that shares no code with the searches. */
#pragma once

#include "base/random.h"
#include "map/recipe.h"
#include "search/pool.h"

typedef struct grid_world {
    int width;
    int height;
    double *prices; /* of each cell, by rows; INFINITY where blocked */
    const wp_map *map;
    wp_movement movement;
    wp_space *space;
} grid_world;

/* The seed picks the size, the kind of walls and `diagonal_cost`. */
grid_world grid_world_create(uint64_t seed, wp_diagonal rule, bool priced);

/* All open. */
grid_world grid_world_create_open(int width, int height);

/* The grid of a map that edits have made of the world's, at the same prices, repaired from its own.
 */
wp_status grid_world_repair(const grid_world *world, const wp_map *map, wp_space **space);

void grid_world_destroy(grid_world *world);

/* An open cell if there are many, or else any. */
wp_point grid_world_pick(const grid_world *world, wp_random *random);

/* INFINITY unless the step between these neighbouring cells is legal. */
double grid_world_step_cost(const grid_world *world, int x, int y, int dx, int dy);

/* The least cost from `from` to each cell, by rows. The caller frees it. */
double *grid_world_dijkstra(const grid_world *world, wp_point from);
