/* Derives a waypoint network from a navmesh. */
#pragma once

#include "base/build.h"
#include "search/space.h"

/* Where nodes are put. The rules are bits, and may be combined. */
typedef enum wp_node_rule {
    WP_NODES_PORTALS = 1, /* at the middle of each edge between two polygons */
    WP_NODES_CENTERS = 2,
    WP_NODES_CORNERS = 4, /* just off each reflex vertex */
    WP_NODES_SAMPLES = 8,
} wp_node_rule;

typedef enum wp_edge_rule {
    WP_EDGES_HULL,    /* between the nodes of one polygon */
    WP_EDGES_VISIBLE, /* along every clear line */
    WP_EDGES_SPARSE,  /* a spanner of those: no path is over 1.5 times as long */
} wp_edge_rule;

typedef struct wp_network_rules {
    unsigned nodes;
    wp_edge_rule edges;
    size_t sample_count;
    uint64_t seed;
} wp_network_rules;

/* Every edge lies on the mesh. Nodes are added where the rules leave a gap, so every point of the
 * mesh sees a node, and any two points that the mesh connects are connected by the network. */
wp_status wp_network_derive(wp_space **space, wp_space *mesh, const wp_network_rules *rules,
                            const wp_build *build);
