/* Laying a network over a mesh. */
#pragma once

#include "base/build.h"
#include "search/space.h"

/* As bits. */
typedef enum wp_node_rule {
    WP_NODES_PORTALS = 1, /* the middle of each side between two polygons */
    WP_NODES_CENTERS = 2,
    WP_NODES_CORNERS = 4, /* just off each corner that juts out */
    WP_NODES_SAMPLES = 8,
} wp_node_rule;

typedef enum wp_edge_rule {
    WP_EDGES_HULL,    /* between the nodes of one polygon */
    WP_EDGES_VISIBLE, /* along every clear line */
    WP_EDGES_SPARSE,  /* few of those, with no way over 1.5 times as long */
} wp_edge_rule;

typedef struct wp_network_rules {
    unsigned nodes;
    wp_edge_rule edges;
    size_t sample_count;
    uint64_t seed;
} wp_network_rules;

/* Every edge lies on the mesh. Nodes are added where the rules leave a gap, so every point of the
 * mesh sees a node, and two points that are connected are so through the network. */
wp_status wp_network_derive(wp_space **space, wp_space *mesh, const wp_network_rules *rules,
                            const wp_build *build);
