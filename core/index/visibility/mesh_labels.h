/* Hub labels of the taut paths between the reflex vertices of a mesh.
 *
 * A vertex's paths to its hubs are sorted by the bearing on which they leave it. So an end that
 * sees the vertex reads only the paths in its shadow, which are a few of the first or a few of the
 * last. */
#pragma once

#include "index/visibility/taut_pruning.h"

typedef struct wp_taut_way {
    double length; /* in steps */
    uint32_t hub;  /* a reflex vertex */
    float bearing;
} wp_taut_way;

typedef struct wp_taut_link {
    uint32_t reflex; /* where the path starts */
    uint32_t rest;   /* the path on from the next vertex; WP_NONE if that is the hub */
} wp_taut_link;

/* A zeroed one is empty. */
typedef struct wp_taut_labels {
    wp_bend *bends;
    uint32_t *firsts; /* where each vertex's paths begin, and then their total */
    wp_taut_way *ways;
    wp_taut_link *links; /* one for each of `ways` */
    float sure_saving;
    double winding; /* the typical ratio of a path's length to the straight line */
} wp_taut_labels;

/* `labels` starts zeroed. The caller frees it and the graph, even after a failure. */
wp_status wp_taut_labels_build(wp_taut_labels *labels, wp_reflex_graph *graph,
                               const wp_navmesh *mesh, wp_index_budget *budget);

void wp_taut_labels_free(wp_taut_labels *labels);

/* Tells whether any path to a hub lies in the shadow of a view. The context is the labels. */
wp_is_busy wp_taut_labels_lead_on;
