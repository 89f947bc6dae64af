/* The layout of hub labels in memory, shared by their build and their queries. */
#pragma once

#include "index/hub_labels/hub_labels.h"

enum {
    WP_HUB_BITS = 24,
    WP_MOST_HUB_NODES = 1 << WP_HUB_BITS,
    WP_LONGEST_LABEL = UINT16_MAX,
};

/* One hub of a node's label, and the first step towards it. At the hub, `next` is the node. */
typedef struct wp_hub_entry {
    double cost;
    uint64_t hub : WP_HUB_BITS; /* the hub's rank: 0 for the most important */
    uint64_t next : WP_HUB_BITS;
    uint64_t next_place : 16; /* the position of the same hub in the label of `next` */
} wp_hub_entry;

/* A label's entries are sorted by rank. */
typedef struct wp_hub_label {
    wp_hub_entry *entries;
    uint32_t count;
    uint32_t capacity;
} wp_hub_label;

struct wp_hubs {
    size_t node_count;
    size_t bytes;
    /* By wp_direction: the hubs that each node leads to, and the hubs that lead to it. Both point
     * to one array unless the graph is directed. */
    wp_hub_label *labels[2];
};

static inline wp_direction wp_opposite(wp_direction direction)
{
    return direction == WP_FORWARD ? WP_BACKWARD : WP_FORWARD;
}
