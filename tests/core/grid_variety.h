/* Random grids under random combinations of all that a query can add, and random goals on them. */
#pragma once

#include "grid_world.h"

/* The seed picks prices, a frame, a size, edits, shapes to avoid, zones and links. `from` is set to
 * the cell where the agent stands, whose body those shapes spare. */
grid_world grid_variety_create(uint64_t seed, int *from);

/* An open cell if there are many, or else any. */
int grid_variety_pick(const grid_world *world, wp_random *random);

/* Goals, and what they mean for each cell, worked out by brute force. */
typedef struct grid_goals {
    const wp_goals *goals;
    bool *are_goals;
    size_t *targets;    /* the one that a path ending there reports */
    double *shortfalls; /* how far each is from being a goal */
} grid_goals;

grid_goals grid_goals_create(const grid_world *world, wp_random *random);

/* Of a single point, which may be off the map. */
grid_goals grid_goals_at(const grid_world *world, wp_cell cell);

void grid_goals_destroy(grid_goals *goals);
