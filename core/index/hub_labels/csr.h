/* Builds hub labels for an implicit graph, by first listing its edges in compressed sparse row
 * (CSR) form. */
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

/* Lists the source's edges, and calls wp_hubs_build on them. */
wp_status wp_hubs_build_implicit(wp_hubs **hubs, const wp_edge_source *source,
                                 wp_index_budget *budget);
