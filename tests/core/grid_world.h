/* Random grids, and a plain Dijkstra over them that shares no code with the searches. */
#pragma once

#include "base/random.h"
#include "map/spaces/space_key.h"
#include "search/pool.h"

enum {
    GRID_TERRAINS = 5,
    GRID_MOST_LINKS = 12
};

/* One way of a link, between cells that are numbered by rows. */
typedef struct grid_hop {
    int from;
    int to;
    double cost;
} grid_hop;

typedef struct grid_world {
    int width;
    int height;
    double *prices; /* of standing on each cell, by rows; INFINITY where the agent cannot */
    const wp_map *map;
    wp_movement movement;
    wp_space *space;

    /* What grid_variety.h changes. */
    wp_frame frame;
    int spread; /* how many cells the agent's body reaches to the right of its point, and down */
    double *entry_costs; /* of each cell, by rows; these two are NULL if there are no zones */
    bool *stops;         /* for the agent whose point is in each */
    grid_hop hops[2 * GRID_MOST_LINKS];
    size_t hop_count;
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

/* These take cells by their numbers. */

wp_point grid_world_centre(const grid_world *world, int cell);

/* -1 unless the point is a centre. */
int grid_world_cell(const grid_world *world, wp_point centre);

/* The straight line, or the length of the steps between hexes. The first may be off the map. */
double grid_world_distance(const grid_world *world, wp_cell a, int b);

/* Stops the agent wherever its body covers the cell. */
void grid_world_stop_over(grid_world *world, int cell);

/* Of a step, with its entry cost: INFINITY unless it is legal. */
double grid_world_step_cost(const grid_world *world, int from, int to);

/* The same of the cheapest link. */
double grid_world_hop_cost(const grid_world *world, int from, int to);

/* The least cost from a centre to each cell. The caller frees it. */
double *grid_world_dijkstra(const grid_world *world, wp_point from);

/* The least cost from each cell to any that is marked. */
double *grid_world_dijkstra_to(const grid_world *world, const bool *goals);

static inline int area_of(const grid_world *world)
{
    return world->width * world->height;
}

/* Cells are numbered row by row. */
static inline wp_cell cell_of(const grid_world *world, int number)
{
    return (wp_cell){number % world->width, number / world->width};
}
