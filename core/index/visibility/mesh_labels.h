/* Hub labels for the corners of a mesh, of the ways that are taut.
 *
 * A corner's ways to its hubs are sorted by the bearing that they leave on, so an end that sees the
 * corner takes just those in its shadow: a few of the first, or of the last. */
#pragma once

#include "index/visibility/taut_pruning.h"

typedef struct wp_taut_way {
    double length; /* in steps */
    uint32_t hub;  /* a corner */
    float bearing;
} wp_taut_way;

typedef struct wp_taut_link {
    uint32_t corner; /* that the way starts from */
    uint32_t rest;   /* the way on from the next corner; WP_NONE if that is the hub */
} wp_taut_link;

/* A zeroed one is empty. */
typedef struct wp_taut_labels {
    wp_bend *bends;
    uint32_t *firsts; /* by corner, and one more: where its ways begin */
    wp_taut_way *ways;
    wp_taut_link *links; /* beside the ways */
    float sure_saving;
    double winding; /* a typical way is this many times as long as the straight line */
} wp_taut_labels;

/* `labels` starts zeroed, and is the caller's to free even if it fails. So is the graph. */
wp_status wp_taut_labels_build(wp_taut_labels *labels, wp_corner_graph *graph,
                               const wp_navmesh *mesh, wp_index_budget *budget);

void wp_taut_labels_free(wp_taut_labels *labels);

/* Its context is the labels. */
wp_is_busy wp_taut_labels_lead_on;
