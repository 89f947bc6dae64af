/* A query's targets as cells of a grid, indexed so that the nearest is found quickly.
 *
 * A large agent is as near to a target as the nearest cell of its body is. But a point with no
 * range is a place to go to, like a path's `to`, and only the agent's top left cell meets it. */
#pragma once

#include "base/containers/arena.h"
#include "grid/grid.h"
#include "grid/metric.h"
#include "search/goals.h"

/* It counts its work as it is used, so only one thread may use it at a time. */
typedef struct wp_grid_targets {
    const wp_grid *grid;
    const wp_goals *goals;
    wp_arena *arena; /* holds all its memory */
    wp_metric ruler;
    struct wp_patch *patches; /* windows of the shapes, and tiles with cells of the terrains */
    size_t patch_count;
    /* For each terrain, the first target that names it; NULL if no target is a terrain. */
    uint32_t *of_terrain;
    wp_cell unread;   /* the corner of the next tile to scan for those terrains */
    wp_box_tree tree; /* of the patches */
    bool is_ready;
    int64_t work; /* extra work done so far; the caller charges and resets it */
} wp_grid_targets;

/* A point stands for its cell, even if that is off the map. Returns WP_OVER_BUDGET if the shapes
 * span about a million rows in all. */
wp_status wp_grid_targets_begin(wp_grid_targets *targets, const wp_grid *grid,
                                const wp_goals *goals, wp_arena *arena);

/* Terrains are sought over the whole map, a slice at a time, so call this until `is_ready` is
 * set. */
wp_status wp_grid_targets_gather(wp_grid_targets *targets, int64_t work);

/* The functions below need `is_ready`. */

/* The distance from the agent at `cell` to the nearest cell of any target, or INFINITY if that
 * is over `limit`. */
double wp_grid_targets_distance(wp_grid_targets *targets, const wp_metric *metric, wp_cell cell,
                                double limit);

/* If the cell is a goal, this sets `target` to the first target in range or, when fleeing, to
 * the nearest. */
bool wp_grid_is_goal(wp_grid_targets *targets, wp_cell cell, size_t *target);

/* A part of the map that has all the goals. */
wp_window wp_grid_goal_window(const wp_grid_targets *targets);

/* Sets a bit for each open cell of a tile that is a goal, a word a row. */
void wp_grid_find_goals(wp_grid_targets *targets, wp_cell corner, uint32_t rows[WP_TILE_SIDE]);
