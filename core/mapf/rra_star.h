/* How many ticks an agent is from its goal, if it were alone.
 *
 * It is A* from the goal towards the start, taken up again whenever the agent comes to a node that
 * it has not closed. (Silver, "Cooperative Pathfinding", 2005.) It also closes all that are as
 * good, so that the agent has a choice of shortest ways. That may be much of a large map, so past a
 * quota it stops, and only leads an agent who strays back to what it knows. */
#pragma once

#include "mapf/mapf_graph.h"

#define WP_FAR (UINT32_MAX >> 1)

enum {
    WP_LEVELS = 4,     /* a move adds 2 at most to a node's level: its ticks plus its estimate */
    WP_SHELF_BITS = 14 /* a shelf has the pages of 2 to this many nodes */
};

typedef struct wp_rra_star {
    wp_node start;
    wp_node goal;
    /* A page is for a block of nodes. Each has its ticks times 2, and 1 more unless it is closed.
     */
    uint32_t ***shelves;
    WP_ARRAY(wp_node) open[WP_LEVELS]; /* by level, going round */
    uint32_t level;                    /* no open node has less */
    int64_t quota;                     /* of nodes that it may yet close */
    bool has_reached_start;
} wp_rra_star;

wp_status wp_rra_star_create(wp_rra_star *guide, wp_mapf_graph *roads, wp_node start, wp_node goal,
                             int64_t quota);

/* Explores a node and learns where to go from it, unless the roads' work first comes to
 * `most_work`. The first must be the start. Sets `is_done`. */
wp_status wp_rra_star_settle(wp_rra_star *guide, wp_mapf_graph *roads, wp_node node,
                             int64_t most_work, bool *is_done);

static inline uint32_t wp_rra_star_entry(const wp_rra_star *guide, wp_node node)
{
    uint32_t *const *shelf = guide->shelves[node >> WP_SHELF_BITS];
    const uint32_t *page = shelf ? shelf[node % (1U << WP_SHELF_BITS) >> WP_BLOCK_BITS] : NULL;
    return page ? page[node % WP_BLOCK_NODES] : UINT32_MAX;
}

/* Those of the best way that it knows, or WP_FAR. For a settled node, that proves there is none. */
static inline uint32_t wp_rra_star_ticks(const wp_rra_star *guide, wp_node node)
{
    return wp_rra_star_entry(guide, node) >> 1;
}

static inline bool wp_rra_star_leads(const wp_rra_star *guide, wp_node from, wp_node to)
{
    return wp_rra_star_ticks(guide, to) < wp_rra_star_ticks(guide, from);
}

/* No way has fewer. It is exact at the start, and a move lowers it by 1 at most. */
static inline uint32_t wp_rra_star_least_ticks(const wp_rra_star *guide, const wp_mapf_graph *roads,
                                               wp_node node)
{
    uint32_t entry = wp_rra_star_entry(guide, node);
    if (entry % 2 == 0) {
        return entry >> 1;
    }
    uint32_t behind = wp_mapf_graph_estimate(roads, guide->start, node);
    uint32_t ahead = wp_mapf_graph_estimate(roads, node, guide->goal);
    return guide->level > behind + ahead ? guide->level - behind : ahead;
}
