/* Exact cheapest paths on any graph, by hub labels.
 *
 * Each node has a label: a short list of hubs, with the cost to each. Any two labels share a hub
 * that lies on a cheapest path between their nodes, so a query only compares lists. (Abraham and
 * others, "Hierarchical Hub Labelings", 2012.) Once built they never change, and any thread may
 * ask. */
#pragma once

#include "search/best_first.h"
#include "search/index.h"

/* A range of one node's edges: from `first` up to, but not including, `end`. */
typedef struct wp_edge_range {
    uint32_t first;
    uint32_t end;
} wp_edge_range;

/* Whether the caller can itself find a path of this cost, which is the least, between two nodes in
 * either direction. If so, a chain may leave out the nodes between them. */
typedef bool wp_can_skip(const void *context, wp_node a, wp_node b, double cost);

/* A graph in compressed sparse row form: the edges that leave node `i` are those from `firsts[i]`
 * up to `firsts[i + 1]`. Costs are finite and not negative. An undirected graph lists each edge at
 * both of its ends. Queries are faster if nearby nodes have nearby numbers. */
typedef struct wp_csr_graph {
    size_t node_count;
    const uint32_t *firsts;
    const wp_edge *edges;
    bool is_directed;
    /* For each edge, the edges that may follow it. The rule must also hold for a path's reverse.
     * Labels are then exact between two nodes only if all their cheapest paths obey it. It may be
     * NULL, and must be for a directed graph. */
    const wp_edge_range *taut_successors;
    wp_can_skip *can_skip; /* may be NULL */
    const void *context;
} wp_csr_graph;

typedef struct wp_hubs wp_hubs;

/* How a start or a goal is connected to the graph: some nodes, with the cost to or from each. */
typedef WP_ARRAY(wp_edge) wp_joins;

/* The graph is only borrowed. The work done, and the memory kept, are taken out of `budget`. */
wp_status wp_hubs_build(wp_hubs **hubs, const wp_csr_graph *graph, wp_index_budget *budget);

/* Accepts NULL. */
void wp_hubs_destroy(wp_hubs *hubs);

size_t wp_hubs_bytes(const wp_hubs *hubs);

typedef struct wp_hub_query {
    const wp_edge *joins[2]; /* by wp_direction: those of the start, and those of the goal */
    size_t counts[2];
    /* The caller sets this to the cost of a path that it knows, or INFINITY. The query lowers it if
     * there is a cheaper path. The cost includes the joins. */
    double cost;
} wp_hub_query;

/* Sets `search->chain` to the nodes of the cheapest way, from a join of the start to one of the
 * goal; or empties it, if none is cheaper than `query->cost`. It overwrites `search->scratch` and
 * `search->open`, and leaves the rest of the search alone. */
wp_status wp_hubs_find(const wp_hubs *hubs, wp_hub_query *query, wp_search *search);

/* As wp_hubs_find, but it only lowers the cost, and sets no chain. */
wp_status wp_hubs_measure(const wp_hubs *hubs, wp_hub_query *query, wp_search *search);

/* Appends the joins of a source (WP_FORWARD) or of a target to an empty list. */
typedef wp_status wp_join_end(void *context, wp_direction side, size_t end, wp_joins *joins);

/* Sets the costs from each source to each target, by rows. The cost is INFINITY where the graph has
 * no path. `join` is called once for each source and target. */
wp_status wp_hubs_costs(const wp_hubs *hubs, wp_join_end *join, void *context, size_t source_count,
                        size_t target_count, double *costs);
