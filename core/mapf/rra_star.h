/* Reverse Resumable A* (RRA*): the heuristic of one agent, which is how many ticks each node is
 * from its goal if the agent were alone.
 *
 * It is A* from the goal towards the start, resumed whenever the agent comes to a node that is not
 * closed. (Silver, "Cooperative Pathfinding", 2005.) It also closes every node with the same
 * f-value, so that the agent has a choice of shortest paths. That may be much of a large map, so
 * past a quota the search stops, and only leads a straying agent back to the nodes that it
 * knows. */
#pragma once

#include "mapf/mapf_graph.h"

#define WP_FAR (UINT32_MAX >> 1)

enum {
    WP_LEVELS = 4,         /* a move adds at most 2 to a node's level, which is its f-value */
    WP_DIRECTORY_BITS = 14 /* a directory has the pages of 2 to this power of nodes */
};

typedef struct wp_rra_star {
    wp_node start;
    wp_node goal;
    /* A sparse table: directories of pages, with a page for each block of nodes. A node's entry is
     * twice its ticks, plus 1 unless it is closed. */
    uint32_t ***directories;
    WP_ARRAY(wp_node) open[WP_LEVELS]; /* a ring of buckets, by level */
    uint32_t level;                    /* no open node has a lower level */
    int64_t quota;                     /* how many more nodes it may close */
    bool has_reached_start;
} wp_rra_star;

wp_status wp_rra_star_create(wp_rra_star *heuristic, wp_mapf_graph *graph, wp_node start,
                             wp_node goal, int64_t quota);

/* Explores a node and finds its ticks to the goal, unless the graph's work reaches `most_work`
 * first. Sets `is_done` if it finished. The first node to be settled must be the start. */
wp_status wp_rra_star_settle(wp_rra_star *heuristic, wp_mapf_graph *graph, wp_node node,
                             int64_t most_work, bool *is_done);

static inline uint32_t wp_rra_star_entry(const wp_rra_star *heuristic, wp_node node)
{
    uint32_t *const *directory = heuristic->directories[node >> WP_DIRECTORY_BITS];
    const uint32_t *page =
        directory ? directory[node % (1U << WP_DIRECTORY_BITS) >> WP_BLOCK_BITS] : NULL;
    return page ? page[node % WP_BLOCK_NODES] : UINT32_MAX;
}

/* The ticks of the best known path from a node, or WP_FAR. For a settled node, WP_FAR proves that
 * there is no path. */
static inline uint32_t wp_rra_star_ticks(const wp_rra_star *heuristic, wp_node node)
{
    return wp_rra_star_entry(heuristic, node) >> 1;
}

static inline bool wp_rra_star_leads(const wp_rra_star *heuristic, wp_node from, wp_node to)
{
    return wp_rra_star_ticks(heuristic, to) < wp_rra_star_ticks(heuristic, from);
}

/* A lower bound on the ticks from a node. It is exact at the start, and one move lowers it by at
 * most 1. */
static inline uint32_t wp_rra_star_least_ticks(const wp_rra_star *heuristic,
                                               const wp_mapf_graph *graph, wp_node node)
{
    uint32_t entry = wp_rra_star_entry(heuristic, node);
    if (entry % 2 == 0) {
        return entry >> 1;
    }
    uint32_t behind = wp_mapf_graph_estimate(graph, heuristic->start, node);
    uint32_t ahead = wp_mapf_graph_estimate(graph, node, heuristic->goal);
    return heuristic->level > behind + ahead ? heuristic->level - behind : ahead;
}
