/* A network as one query has it. After its own nodes come the ends of the links, and then the
 * targets that are points. Each of those is joined to all that is in clear line of it, which is
 * worked out only for the nodes that the query comes to. */
#pragma once

#include "network/temp_nodes.h"

typedef struct wp_query_graph {
    const wp_network *network;
    const wp_prices *prices;
    wp_node first_end;
    wp_node first_target; /* there is a number for each target, though some may not be nodes */
    wp_node node_count;
    wp_temp_nodes pins; /* of the nodes from `first_end` */
} wp_query_graph;

/* What one thread needs to list lines. Start it zeroed. */
typedef struct wp_lines {
    WP_ARRAY(wp_edge) edges;
    wp_view view;
    int64_t work; /* it only grows */
} wp_lines;

/* It borrows all that it is given. `goals` may be NULL. A target where areas touch belongs to one
 * in `component`, if it can. */
wp_status wp_query_graph_create(wp_query_graph *web, const wp_network *network,
                                const wp_movement *movement, const wp_goals *goals,
                                uint32_t component, wp_arena *arena);

static inline wp_poly_point wp_query_graph_place(const wp_query_graph *web, wp_node node)
{
    return node < web->first_end ? wp_network_place(web->network, node)
                                 : wp_poly_point_of(&web->pins.locations[node - web->first_end]);
}

static inline wp_point wp_query_graph_point(const wp_query_graph *web, wp_node node)
{
    return node < web->first_end ? web->network->nodes.items[node]
                                 : web->pins.locations[node - web->first_end].point;
}

/* The end of a link that a node is, or WP_NO_END. */
static inline uint32_t wp_query_graph_end_at(const wp_query_graph *web, wp_node node)
{
    return node >= web->first_end && node < web->first_target ? node - web->first_end : WP_NO_END;
}

/* Whether a target is one of the nodes. */
bool wp_query_graph_takes_target(const wp_goals *goals, size_t target);

/* These set `lines->edges`, in the order of the nodes. Each line costs the same either way. */

wp_status wp_query_graph_expand(const wp_query_graph *web, wp_node node, wp_lines *lines);

/* From any place of the ground, as from a path's end. */
wp_status wp_query_graph_join(const wp_query_graph *web, wp_poly_point place, wp_lines *lines);

/* Whether the line between two places of the ground is clear. */
bool wp_query_graph_sees(const wp_query_graph *web, wp_poly_point from, wp_poly_point to);

void wp_lines_free(wp_lines *lines);
