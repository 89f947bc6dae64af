/* The query graph: a network with the temporary nodes of one query. After the network's nodes come
 * the ends of the links, and then the targets that are points. A temporary node has an edge to
 * every node in clear line of it. Those edges are computed only for the nodes that the query
 * expands. */
#pragma once

#include "network/temp_nodes.h"

typedef struct wp_query_graph {
    const wp_network *network;
    const wp_prices *prices;
    wp_node first_end;
    wp_node first_target; /* every target has a number, even one that is not a node */
    wp_node node_count;
    wp_temp_nodes temp_nodes; /* the nodes from `first_end` on */
} wp_query_graph;

/* A node's edges, and the scratch that one thread needs to list them. Start it zeroed. */
typedef struct wp_query_edges {
    WP_ARRAY(wp_edge) edges;
    wp_view view;
    int64_t work; /* only the caller resets this */
} wp_query_edges;

/* It borrows all that it is given. `goals` may be NULL. A target on the border between components
 * is put in `component`, if that is one of them. */
wp_status wp_query_graph_create(wp_query_graph *query, const wp_network *network,
                                const wp_movement *movement, const wp_goals *goals,
                                uint32_t component, wp_arena *arena);

static inline wp_poly_point wp_query_graph_poly_point(const wp_query_graph *query, wp_node node)
{
    return node < query->first_end
               ? wp_network_poly_point(query->network, node)
               : wp_poly_point_of(&query->temp_nodes.locations[node - query->first_end]);
}

static inline wp_point wp_query_graph_point(const wp_query_graph *query, wp_node node)
{
    return node < query->first_end ? query->network->nodes.items[node]
                                   : query->temp_nodes.locations[node - query->first_end].point;
}

/* The link end that a node stands for, or WP_NO_END. */
static inline uint32_t wp_query_graph_end_at(const wp_query_graph *query, wp_node node)
{
    return node >= query->first_end && node < query->first_target ? node - query->first_end
                                                                  : WP_NO_END;
}

/* Whether a target is one of the nodes. */
bool wp_query_graph_takes_target(const wp_goals *goals, size_t target);

/* Sets `lines->edges` to a node's edges, sorted by node. An edge costs the same either way. */
wp_status wp_query_graph_expand(const wp_query_graph *query, wp_node node, wp_query_edges *lines);

/* The same for any point of the ground, such as a path's start. */
wp_status wp_query_graph_join(const wp_query_graph *query, wp_poly_point place,
                              wp_query_edges *lines);

/* Whether the line between two points of the ground is clear. */
bool wp_query_graph_sees(const wp_query_graph *query, wp_poly_point from, wp_poly_point to);

void wp_query_edges_free(wp_query_edges *lines);
