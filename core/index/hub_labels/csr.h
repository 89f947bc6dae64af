/* Hub labels over a graph whose edges are worked out node by node. */
#pragma once

#include "index/hub_labels/hub_labels.h"

typedef struct wp_edge_source {
    size_t node_count;
    bool is_directed;
    /* Appends the edges that leave `node`, and adds to `work`. */
    wp_status (*append)(const void *context, wp_node node, wp_joins *edges, uint64_t *work);
    const void *context;
    wp_can_skip *can_skip; /* may be NULL */
} wp_edge_source;

/* As wp_hubs_build. */
wp_status wp_hubs_gather(wp_hubs **hubs, const wp_edge_source *source, wp_index_budget *budget);
