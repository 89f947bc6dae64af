/* The one best-first loop.
 *
 * A*, Dijkstra, breadth-first and greedy search (orderings.c) differ only in which node comes next.
 * A space describes itself to the loop as a wp_graph; jump point search is a graph too, one with
 * few nodes and long edges. */
#pragma once

#include "search/search.h"

#define WP_NO_NODE UINT32_MAX

typedef struct wp_edge {
    wp_node node;
    double cost;
} wp_edge;

typedef struct wp_graph wp_graph;

/* The graph of one query. A space embeds it in a struct that lives in the search's arena. */
struct wp_graph {
    /* Writes the edges of `node`, reached from `parent`, and returns how many. They are the edges
     * that leave it or, in a backward search, those that enter it; at most one to each node. */
    size_t (*expand)(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges);
    /* The heuristic: a guess at the cost between `node` and `goal`. */
    double (*estimate)(const wp_graph *graph, wp_node node);
    wp_point (*point_of)(const wp_graph *graph, wp_node node);
    double (*height_of)(const wp_graph *graph, wp_node node); /* NULL unless on a level */
    /* Turns a chain of nodes, in the order travelled, into an empty `path`. With links it is
     * called for each stretch between them, which may be a single node. */
    wp_status (*refine)(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path);

    /* For a search with `goals`, these replace `goal`. The first says whether a node is a goal,
     * and of which target. The second, for a partial path, says how far a node is from being a
     * goal. */
    bool (*is_goal)(const wp_graph *graph, wp_node node, size_t *target);
    double (*shortfall)(const wp_graph *graph, wp_node node);

    /* For links, which the loop adds to the edges (see linked_graph.h). The first returns the
     * link end by which a node may be left, or WP_NO_END. The second returns the node of an end.
     * If they are NULL, a node is a location's index. */
    uint32_t (*end_at)(const wp_graph *graph, wp_node node);
    wp_node (*node_of_end)(const wp_graph *graph, uint32_t end);
    double (*entry_cost)(const wp_graph *graph, wp_node from,
                         wp_node to); /* what zones add to a link; may be NULL */
    /* For walkers: whether a path may pass through a node. One that may not is entered only as a
     * goal. May be NULL. */
    bool (*is_passable)(const wp_graph *graph, wp_node node);

    /* The least ratio of an edge's cost to the straight distance between its ends. */
    double least_rate;

    size_t node_count;
    size_t max_degree;
    wp_node start;      /* where the search begins: the path's end, if it runs backward */
    wp_node goal;       /* WP_NO_NODE if there are `goals` */
    int64_t extra_work; /* `expand` adds what it does beyond one expansion's worth */

    bool consistent;     /* the estimate never falls by more than an edge's cost */
    bool equal_edges;    /* all cost the same, so the fewest is the cheapest */
    bool approximate;    /* edges only stand for the path, which `refine` makes cheaper */
    bool sparse;         /* few of the numbers below `node_count` are nodes */
    bool pruned;         /* `expand` leaves edges out, trusting that `parent` is the best one */
    bool has_loose_ends; /* the path's ends are joined to all the nodes that they see */
};

static inline uint32_t wp_graph_end_at(const wp_graph *graph, const wp_offmesh_links *offmesh_links,
                                       wp_node node)
{
    return graph->end_at ? graph->end_at(graph, node)
                         : wp_offmesh_links_first_end(offmesh_links, node);
}

static inline wp_node wp_graph_node_of_end(const wp_graph *graph,
                                           const wp_offmesh_links *offmesh_links, uint32_t end)
{
    return graph->node_of_end ? graph->node_of_end(graph, end) : offmesh_links->ends[end].index;
}

/* A node's priority is a weighted sum of its cost, its estimate and its order of arrival. */
typedef struct wp_ordering {
    double cost_weight;
    double estimate_weight;
    double turn_weight;
    bool is_optimal; /* it guarantees the least cost on this graph */
} wp_ordering;

/* For a space: hands its graph to the search's algorithm. */
static inline wp_status wp_run_on_graph(wp_search *search, wp_graph *graph)
{
    return wp_algorithm_defs[search->algorithm]->start(search, graph);
}

/* Sets the search to run on `graph`, with the map's links. */
wp_status wp_best_first_start(wp_search *search, wp_graph *graph, wp_ordering ordering);
