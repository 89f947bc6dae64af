/* A query's targets as cells of a grid, indexed so that the nearest is quickly found.
 *
 * A large agent is as near to a target as the nearest of its cells. But a point with no range is a
 * place to go to, like a path's `to`, and only the agent's own point meets it. */
#pragma once

#include "base/containers/arena.h"
#include "grid/grid.h"
#include "grid/metric.h"
#include "search/goals.h"

/* It counts its work as it is used, so it is for one thread at a time. */
typedef struct wp_grid_targets {
    const wp_grid *grid;
    const wp_goals *goals;
    wp_arena *arena; /* holds all that it has */
    wp_metric ruler;
    struct wp_patch *patches; /* windows of the shapes, and tiles with cells of the terrains */
    size_t patch_count;
    uint32_t *of_terrain; /* the first target that each terrain is; NULL if none is any */
    wp_cell unread;       /* the corner of the next tile to look through for those */
    wp_box_tree tree;     /* of the patches */
    bool is_ready;
    int64_t work; /* for the user to take away */
} wp_grid_targets;

/* A point stands for its cell even if that is off the map. Shapes of a million rows in all are
 * WP_OVER_BUDGET. */
wp_status wp_grid_targets_begin(wp_grid_targets *targets, const wp_grid *grid,
                                const wp_goals *goals, wp_arena *arena);

/* Terrains are sought all over the map, so this is called until they are ready. */
wp_status wp_grid_targets_gather(wp_grid_targets *targets, int64_t work);

/* The rest are for those that are ready. */

/* From the agent at `cell` to the nearest cell of any. INFINITY if that is further than `limit`. */
double wp_grid_targets_distance(wp_grid_targets *targets, const wp_metric *metric, wp_cell cell,
                                double limit);

/* If it is a goal, this sets `target` to the first in range or, in flight, to the nearest. */
bool wp_grid_is_goal(wp_grid_targets *targets, wp_cell cell, size_t *target);

/* A part of the map that has all the goals. */
wp_window wp_grid_goal_window(const wp_grid_targets *targets);

/* Sets a bit for each open cell of a tile that is a goal, a word a row. */
void wp_grid_find_goals(wp_grid_targets *targets, wp_cell corner, uint32_t rows[WP_TILE_SIDE]);
