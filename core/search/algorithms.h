/* The algorithms that a path query can name. */
#pragma once

#include <stdbool.h>

#include "base/status.h"

/* A row for each: its enumerator, its name in requests, and the wp_algorithm_def that
 * its file defines. */
/* clang-format off */
#define WP_ALGORITHMS(X) \
    X(AUTO, "auto", wp_auto) \
    X(ASTAR, "astar", wp_astar) \
    X(DIJKSTRA, "dijkstra", wp_dijkstra) \
    X(BFS, "bfs", wp_breadth_first) \
    X(BEST_FIRST, "best-first", wp_greedy) \
    X(JPS, "jps", wp_jump_point_search) \
    X(POLYANYA, "polyanya", wp_polyanya) \
    X(DIRECT, "direct", wp_direct_walk) \
    X(WALL_TRACE, "wall-trace", wp_wall_trace) \
    X(RANDOM_TRACE, "random-trace", wp_random_trace) \
    X(RANDOM_WALK, "random-walk", wp_random_walk) \
    X(BIASED_WALK, "biased-walk", wp_biased_walk) \
    X(GRAVITY, "gravity", wp_gravity)
/* clang-format on */

#define WP_ENUMERATOR(id, name, algorithm_def) WP_ALGORITHM_##id,
typedef enum wp_algorithm {
    WP_ALGORITHMS(WP_ENUMERATOR)
} wp_algorithm;
#undef WP_ENUMERATOR

/* The kinds of space that an algorithm runs on, as bits. */
typedef enum wp_runs_on {
    WP_RUNS_ON_SQUARES = 1,
    WP_RUNS_ON_HEXES = 2,
    WP_RUNS_ON_FLAT_MESHES = 4,
    WP_RUNS_ON_LEVELS = 8,    /* only with flat meshes */
    WP_RUNS_ON_NETWORKS = 16, /* and uploaded graphs */
    WP_RUNS_ON_GRIDS = WP_RUNS_ON_SQUARES | WP_RUNS_ON_HEXES,
    WP_RUNS_ON_MESHES = WP_RUNS_ON_FLAT_MESHES | WP_RUNS_ON_LEVELS,
    WP_RUNS_ANYWHERE = WP_RUNS_ON_GRIDS | WP_RUNS_ON_MESHES | WP_RUNS_ON_NETWORKS,
} wp_runs_on;

/* How an algorithm uses a query's `heuristic` and `weight`. */
typedef enum wp_guidance {
    WP_TAKES_NO_HEURISTIC,
    WP_TAKES_HEURISTIC,
    WP_TAKES_WEIGHTED_HEURISTIC,
    WP_TAKES_STRAIGHT_LINE, /* it always uses the Euclidean heuristic, at a weight of 1 */
} wp_guidance;

struct wp_graph;
struct wp_navmesh;
struct wp_path_options;
struct wp_search;
struct wp_space;

/* All that spaces and handlers know of an algorithm. */
typedef struct wp_algorithm_def {
    unsigned runs_on; /* a search must not be started on anything else */
    wp_guidance guidance;
    bool is_walker;     /* see walkers/walk.h */
    bool is_random;     /* it takes a seed */
    bool needs_one_aim; /* it heads for a point, so it takes no targets and cannot flee */

    /* Returns why the algorithm cannot run with these options, or WP_OK. May be NULL. */
    wp_status (*check)(const struct wp_space *space, const struct wp_path_options *options);
    /* Sets the search's `search_ops` and state. On a grid, `graph` is the first member of a
     * wp_grid_graph whose edges are single steps and whose targets have been gathered. On a mesh
     * it is the graph of corridor_astar.h. */
    wp_status (*start)(struct wp_search *search, struct wp_graph *graph);
    /* If this is set, a mesh calls it instead of `start`, and makes no graph. */
    wp_status (*start_on_mesh)(struct wp_search *search, const struct wp_navmesh *mesh);
} wp_algorithm_def;

#define WP_DECLARATION(id, name, algorithm_def) extern const wp_algorithm_def algorithm_def;
WP_ALGORITHMS(WP_DECLARATION)
#undef WP_DECLARATION

/* Both arrays are indexed by wp_algorithm. The names end with NULL. */
extern const wp_algorithm_def *const wp_algorithm_defs[];
extern const char *const wp_algorithm_names[];

static inline bool wp_is_walker(wp_algorithm algorithm)
{
    return wp_algorithm_defs[algorithm]->is_walker;
}
