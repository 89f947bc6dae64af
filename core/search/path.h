/* A path query and its answer, on any kind of space. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"
#include "geometry/position.h"
#include "search/algorithms.h"
#include "search/movement.h"
#include "search/walk_options.h"

typedef enum wp_heuristic {
    WP_HEURISTIC_OCTILE,
    WP_HEURISTIC_EUCLIDEAN,
    WP_HEURISTIC_MANHATTAN,
    WP_HEURISTIC_CHEBYSHEV,
    WP_HEURISTIC_ZERO,
    WP_HEURISTIC_TIGHTEST, /* the tightest of these that never overestimates for the movement */
} wp_heuristic;

typedef enum wp_detail {
    WP_DETAIL_TURNS,
    WP_DETAIL_CELLS,
    WP_DETAIL_NONE,
} wp_detail;

/* Prices make even a grid directed: a step costs the price of the cell that it enters. */
typedef enum wp_direction {
    WP_FORWARD,
    WP_BACKWARD, /* spread from the goal, against the edges: on grids and uploaded graphs */
} wp_direction;

typedef struct wp_path_options {
    wp_position from;
    wp_position to;
    const struct wp_goals *goals; /* borrowed; if not NULL, it stands in place of `to` */
    const wp_position *via;       /* borrowed */
    size_t via_count;
    /* Borrowed; NULL unless `from` is in what the agent avoids on a mesh. */
    const struct wp_ways_out *ways_out;
    wp_movement movement;
    /* Borrowed; may be NULL. `auto` uses it where it can: see index.h. */
    const struct wp_index *index;
    bool is_stricter;
    wp_algorithm algorithm;
    wp_heuristic heuristic;
    double weight;
    wp_direction direction;
    double snap;  /* how far an end may be moved to walkable ground */
    bool partial; /* failing the goal, take the way to the reached point nearest to it */
    bool smooth;
    bool keeps_cells; /* the path will be traced with WP_DETAIL_CELLS, so its legs must be too */
    double max_cost;  /* inclusive */
    uint64_t max_expansions;
    wp_walk_options walk;
} wp_path_options;

typedef enum wp_outcome {
    WP_SEARCHING,
    WP_FOUND,
    WP_UNREACHABLE,
    WP_START_BLOCKED,
    WP_GOAL_BLOCKED,
    WP_START_OUTSIDE,
    WP_GOAL_OUTSIDE,
    WP_OVER_MAX_COST,
    WP_OVER_MAX_EXPANSIONS,
    WP_TIMED_OUT,
    WP_GAVE_UP,
} wp_outcome;

typedef struct wp_link_taken {
    const char *id; /* may be NULL */
    size_t point;   /* the index of its entry; its exit comes next */
} wp_link_taken;

/* A zeroed path is empty. On a level, `length` and `cost` are measured in plan view. */
typedef struct wp_path {
    wp_detail detail;
    wp_positions points; /* both ends included */
    double length;
    double cost;
    WP_ARRAY(wp_link_taken) links;
} wp_path;

void wp_path_clear(wp_path *path, wp_detail detail);

static inline wp_position wp_path_end(const wp_path *path)
{
    return WP_LAST(&path->points);
}

/* Appends a piece that starts where the path ends, or at the exit of the link that the path has
 * just taken. */
wp_status wp_path_append(wp_path *path, const wp_path *piece);

/* Continues the path by a link. A piece must be appended next, if only of one point. */
wp_status wp_path_take_link(wp_path *path, const char *id, double length, double cost);

void wp_path_free(wp_path *path);

/* Defaults for everything but the ends and the prices, which depend on the map. */
wp_path_options wp_default_path_options(void);

/* The greatest computed cost that counts as within `max_cost`. Sums taken in another order differ
 * in their last bits, and a cost that was reported must be accepted as a budget. */
static inline double wp_cost_ceiling(double max_cost)
{
    return max_cost * (1 + 1e-10);
}
