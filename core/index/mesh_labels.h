/* Hub labels for the corners of a mesh, of the ways that are taut.
 *
 * A corner's ways to its hubs are sorted by the bearing that they leave on, so an end that sees the
 * corner takes just those in its shadow: a few of the first, or of the last. */
#pragma once

#include "index/mesh_bends.h"

/* A zeroed one is empty. */
typedef struct wp_taut_labels {
    wp_bend *bends;
    uint32_t *firsts; /* by corner, and one more: where its ways begin */
    struct wp_taut_way *ways;
    struct wp_taut_link *links; /* beside the ways */
    float sure_saving;
} wp_taut_labels;

/* `labels` starts zeroed, and is the caller's to free even if it fails. So is the graph. */
wp_status wp_taut_labels_build(wp_taut_labels *labels, wp_corner_graph *graph, const wp_mesh *mesh,
                               wp_index_budget *budget);

void wp_taut_labels_free(wp_taut_labels *labels);

/* A way from an end to a hub, which is a corner. It may lie in memory that is declared as words. */
typedef struct __attribute__((may_alias)) wp_reach {
    double length; /* in steps */
    uint32_t hub;
    uint32_t way; /* WP_NONE if it is straight */
} wp_reach;

/* The most that wp_taut_reach can give for these wedges. */
size_t wp_taut_reach_limit(const wp_taut_labels *labels, const wp_wedges *wedges);

/* Lists the ways from a spot, by the wedges that see it, and returns how many there are. If a
 * shortest path between two spots is not straight, it is two of their ways to one hub. */
size_t wp_taut_reach(const wp_taut_labels *labels, wp_spot spot, const wp_wedges *wedges,
                     wp_reach *reaches);

/* Appends the corners of a way to `search->chain`, from the end up to the hub, but for the hub. */
wp_status wp_taut_unfold(const wp_taut_labels *labels, const wp_reach *reach, wp_search *search);
