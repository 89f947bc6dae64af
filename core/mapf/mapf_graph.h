/* A grid, a network or a graph as a plan sees it: nodes, and moves that each take one tick.
 *
 * Nodes are explored as they are needed, so a small plan on a large map stays small. They come in
 * blocks of 64, which on a grid are 8 x 8 cells. */
#pragma once

#include <stdlib.h>

#include "grid/grid.h"
#include "mapf/scratch.h"
#include "network/query_graph.h"

enum {
    WP_BLOCK_BITS = 6,
    WP_BLOCK_NODES = 1 << WP_BLOCK_BITS
};

/* An agent's index. */
typedef uint16_t wp_traveller;

#define WP_NOBODY UINT16_MAX

/* Where an agent is at each tick, until it is at its goal for good. */
typedef WP_ARRAY(wp_node) wp_itinerary;

typedef struct wp_ways {
    uint32_t count;
    wp_node nodes[];
} wp_ways;

typedef struct wp_junction {
    const wp_ways *ways[2]; /* by wp_direction; NULL until it has been explored */
    struct wp_timetable *timetable;
    wp_traveller occupant; /* PIBT's: who is here, and who is to be at the next tick */
    wp_traveller claimant;
} wp_junction;

typedef enum wp_mapf_graph_kind {
    WP_GRID_ROADS,
    WP_NETWORK_ROADS,
    WP_GRAPH_ROADS,
} wp_mapf_graph_kind;

typedef struct wp_mapf_graph {
    wp_mapf_graph_kind kind;
    const wp_space *space;
    wp_movement movement;
    wp_arena *arena;
    size_t span; /* one more than the greatest node */
    wp_junction **blocks;
    bool is_directed;
    bool has_diagonals;
    int64_t work; /* all of a plan's is counted here, as a search's is */

    const wp_grid *grid; /* or NULL */
    uint32_t band_bits;  /* a row of its blocks spans 2 to this many nodes */
    wp_query_graph web;
    wp_lines lines;
    WP_ARRAY(wp_node) found;
} wp_mapf_graph;

/* It borrows all that it is given. Free it even after a failure. */
wp_status wp_mapf_graph_create(wp_mapf_graph *roads, wp_mapf_graph_kind kind, const wp_space *space,
                               const wp_movement *movement, wp_arena *arena);

void wp_mapf_graph_free(wp_mapf_graph *roads);

/* The node that stands for a walkable location, explored; or WP_NO_NODE. On a network it is the
 * nearest in clear line. */
wp_status wp_mapf_graph_find(wp_mapf_graph *roads, const wp_location *location, wp_node *node);

wp_point wp_mapf_graph_point(const wp_mapf_graph *roads, wp_node node);

/* For a node that has been explored, or is beside one that has. */
static inline wp_junction *wp_junction_at(const wp_mapf_graph *roads, wp_node node)
{
    return &roads->blocks[node >> WP_BLOCK_BITS][node % WP_BLOCK_NODES];
}

/* For wp_mapf_graph_explore alone. */
wp_status wp_mapf_graph_list_ways(wp_mapf_graph *roads, wp_node node);

static inline wp_status wp_mapf_graph_explore(wp_mapf_graph *roads, wp_node node)
{
    return wp_junction_at(roads, node)->ways[WP_BACKWARD] ? WP_OK
                                                          : wp_mapf_graph_list_ways(roads, node);
}

static inline const wp_ways *wp_ways_from(const wp_mapf_graph *roads, wp_node node)
{
    return wp_junction_at(roads, node)->ways[WP_FORWARD];
}

static inline wp_cell wp_mapf_graph_cell(const wp_mapf_graph *roads, wp_node node)
{
    uint32_t in_band = node & ((1U << roads->band_bits) - 1);
    return (wp_cell){(int32_t)(in_band / WP_BLOCK_NODES * 8 + node % 8),
                     (int32_t)((node >> roads->band_bits) * 8 + node / 8 % 8)};
}

static inline wp_node wp_mapf_graph_node(const wp_mapf_graph *roads, wp_cell cell)
{
    uint32_t x = (uint32_t)cell.x;
    uint32_t y = (uint32_t)cell.y;
    return (y / 8 << roads->band_bits) + x / 8 * WP_BLOCK_NODES + y % 8 * 8 + x % 8;
}

/* No more than the ticks between two nodes. A move changes it by 1 at most. */
static inline uint32_t wp_mapf_graph_estimate(const wp_mapf_graph *roads, wp_node from, wp_node to)
{
    if (!roads->grid || roads->movement.offmesh_links) {
        return 0;
    }
    wp_cell a = wp_mapf_graph_cell(roads, from);
    wp_cell b = wp_mapf_graph_cell(roads, to);
    if (roads->grid->frame.topology != WP_SQUARES) {
        return (uint32_t)wp_hex_steps(roads->grid->frame.topology, a, b);
    }
    int32_t across = abs(a.x - b.x);
    int32_t down = abs(a.y - b.y);
    return (uint32_t)(roads->has_diagonals ? wp_greater(across, down) : across + down);
}

/* Whether a move is a diagonal step that another could cross. If so, that is between `sides`. */
static inline bool wp_mapf_graph_find_crossing(const wp_mapf_graph *roads, wp_node from, wp_node to,
                                               wp_node sides[2])
{
    if (!roads->has_diagonals) {
        return false;
    }
    wp_cell a = wp_mapf_graph_cell(roads, from);
    wp_cell b = wp_mapf_graph_cell(roads, to);
    sides[0] = wp_mapf_graph_node(roads, (wp_cell){a.x, b.y});
    sides[1] = wp_mapf_graph_node(roads, (wp_cell){b.x, a.y});
    return abs(a.x - b.x) == 1 && abs(a.y - b.y) == 1 && roads->blocks[sides[0] >> WP_BLOCK_BITS] &&
           roads->blocks[sides[1] >> WP_BLOCK_BITS];
}
