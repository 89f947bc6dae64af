/* A grid, a network or an uploaded graph as the planner sees it: nodes, and moves that each take
 * one tick.
 *
 * Nodes are explored lazily, so a small plan on a large map stays small. They are stored in blocks
 * of 64, which on a grid are 8 x 8 cells. */
#pragma once

#include <stdlib.h>

#include "base/containers/arena_array.h"
#include "grid/grid.h"
#include "network/query_graph.h"

enum {
    WP_BLOCK_BITS = 6,
    WP_BLOCK_NODES = 1 << WP_BLOCK_BITS
};

/* An agent's index. */
typedef uint16_t wp_mapf_agent;

#define WP_NOBODY UINT16_MAX

/* Where an agent is at each tick, until it is at its goal for good. */
typedef WP_ARRAY(wp_node) wp_itinerary;

typedef struct wp_neighbours {
    uint32_t count;
    wp_node nodes[];
} wp_neighbours;

typedef struct wp_mapf_node {
    const wp_neighbours *adjacent[2]; /* by wp_direction; NULL until it has been explored */
    struct wp_timetable *timetable;
    wp_mapf_agent occupant; /* for PIBT: the agent that is here, and the one that will be next */
    wp_mapf_agent claimant;
} wp_mapf_node;

typedef enum wp_mapf_graph_kind {
    WP_MAPF_GRID,
    WP_MAPF_NETWORK,
    WP_MAPF_NODE_GRAPH,
} wp_mapf_graph_kind;

typedef struct wp_mapf_graph {
    wp_mapf_graph_kind kind;
    const wp_space *space;
    wp_movement movement;
    wp_arena *arena;
    size_t span; /* one more than the greatest node */
    wp_mapf_node **blocks;
    bool is_directed;
    bool has_diagonals;
    int64_t work; /* the work of the whole planner, in the units of a search's */

    const wp_grid *grid; /* or NULL */
    uint32_t band_bits;  /* on a grid, a row of blocks spans 2 to this power of nodes */
    wp_query_graph query_graph;
    wp_query_edges lines;
    WP_ARRAY(wp_node) found;
} wp_mapf_graph;

/* It borrows all that it is given. Free it even after a failure. */
wp_status wp_mapf_graph_create(wp_mapf_graph *graph, wp_mapf_graph_kind kind, const wp_space *space,
                               const wp_movement *movement, wp_arena *arena);

void wp_mapf_graph_free(wp_mapf_graph *graph);

/* Finds and explores the node for a walkable location, or sets WP_NO_NODE. On a network it is the
 * nearest node in clear line. */
wp_status wp_mapf_graph_find(wp_mapf_graph *graph, const wp_location *location, wp_node *node);

wp_point wp_mapf_graph_point(const wp_mapf_graph *graph, wp_node node);

/* The node must have been explored, or be a neighbour of one that has. */
static inline wp_mapf_node *wp_mapf_node_at(const wp_mapf_graph *graph, wp_node node)
{
    return &graph->blocks[node >> WP_BLOCK_BITS][node % WP_BLOCK_NODES];
}

/* The slow path of wp_mapf_graph_explore. Call that instead. */
wp_status wp_mapf_graph_list_neighbours(wp_mapf_graph *graph, wp_node node);

static inline wp_status wp_mapf_graph_explore(wp_mapf_graph *graph, wp_node node)
{
    return wp_mapf_node_at(graph, node)->adjacent[WP_BACKWARD]
               ? WP_OK
               : wp_mapf_graph_list_neighbours(graph, node);
}

static inline const wp_neighbours *wp_successors_of(const wp_mapf_graph *graph, wp_node node)
{
    return wp_mapf_node_at(graph, node)->adjacent[WP_FORWARD];
}

static inline wp_cell wp_mapf_graph_cell(const wp_mapf_graph *graph, wp_node node)
{
    uint32_t in_band = node & ((1U << graph->band_bits) - 1);
    return (wp_cell){(int32_t)(in_band / WP_BLOCK_NODES * 8 + node % 8),
                     (int32_t)((node >> graph->band_bits) * 8 + node / 8 % 8)};
}

static inline wp_node wp_mapf_graph_node(const wp_mapf_graph *graph, wp_cell cell)
{
    uint32_t x = (uint32_t)cell.x;
    uint32_t y = (uint32_t)cell.y;
    return (y / 8 << graph->band_bits) + x / 8 * WP_BLOCK_NODES + y % 8 * 8 + x % 8;
}

/* A consistent heuristic: a lower bound on the ticks between two nodes, which one move changes by
 * at most 1. */
static inline uint32_t wp_mapf_graph_estimate(const wp_mapf_graph *graph, wp_node from, wp_node to)
{
    if (!graph->grid || graph->movement.offmesh_links) {
        return 0;
    }
    wp_cell a = wp_mapf_graph_cell(graph, from);
    wp_cell b = wp_mapf_graph_cell(graph, to);
    if (graph->grid->frame.topology != WP_SQUARES) {
        return (uint32_t)wp_hex_steps(graph->grid->frame.topology, a, b);
    }
    int32_t across = abs(a.x - b.x);
    int32_t down = abs(a.y - b.y);
    return (uint32_t)(graph->has_diagonals ? wp_greater(across, down) : across + down);
}

/* Whether a move is a diagonal step that another could cross. If so, the crossing move is between
 * the two `sides`. */
static inline bool wp_mapf_graph_find_crossing(const wp_mapf_graph *graph, wp_node from, wp_node to,
                                               wp_node sides[2])
{
    if (!graph->has_diagonals) {
        return false;
    }
    wp_cell a = wp_mapf_graph_cell(graph, from);
    wp_cell b = wp_mapf_graph_cell(graph, to);
    sides[0] = wp_mapf_graph_node(graph, (wp_cell){a.x, b.y});
    sides[1] = wp_mapf_graph_node(graph, (wp_cell){b.x, a.y});
    return abs(a.x - b.x) == 1 && abs(a.y - b.y) == 1 && graph->blocks[sides[0] >> WP_BLOCK_BITS] &&
           graph->blocks[sides[1] >> WP_BLOCK_BITS];
}
