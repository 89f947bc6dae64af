/* Generated maps.
 *
 * One plan gives one map on every machine: every choice comes from base/random.h, by integer
 * arithmetic or by the operations that IEEE 754 rounds exactly. */
#pragma once

#include "map/map.h"

typedef enum wp_generator {
    WP_MAZE_DFS,
    WP_MAZE_KRUSKAL,
    WP_MAZE_PRIM,
    WP_MAZE_DIVISION,
    WP_CAVES,
    WP_SCATTER,
    WP_OBSTACLES,
} wp_generator;

enum {
    WP_MOST_OBSTACLE_CORNERS = 8
};

typedef struct wp_generation {
    wp_generator generator;
    int32_t width;
    int32_t height;
    uint64_t seed;
    double braid;       /* mazes: the chance that a dead end is opened into a loop */
    const wp_map *mask; /* mazes: a grid, stretched to the size, whose walls are kept; or NULL */
    double density;     /* caves and scatter: the chance that a cell starts as a wall */
    size_t count;       /* of obstacles */
    const wp_cancel *cancel; /* may be NULL */
} wp_generation;

static inline bool wp_makes_maze(wp_generator generator)
{
    return generator <= WP_MAZE_DIVISION;
}

/* These set each of `cells`, by rows, to WP_TERRAIN_OPEN or WP_TERRAIN_WALL. */

/* The maze must be at least 3 cells on each side. Its rooms are the cells with odd coordinates,
 * inside a border of walls. With no braid, each connected part of it is a tree, and there are as
 * few parts as the mask allows. */
wp_status wp_generate_maze(const wp_generation *plan, wp_terrain *cells);

/* One connected cave, or none, inside a border of walls. */
wp_status wp_generate_caves(const wp_generation *plan, wp_terrain *cells);

void wp_generate_scatter(const wp_generation *plan, wp_terrain *cells);

/* Appends convex polygons, whose points are in `arena`. They lie between (0, 0) and the plan's
 * size, and touch neither those bounds nor each other. */
wp_status wp_generate_obstacles(const wp_generation *plan, wp_arena *arena, wp_shapes *obstacles);
