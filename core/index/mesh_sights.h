/* What the corners of a mesh see.
 *
 * A path that is taut at a corner comes and goes along lines that graze its obstacle. Those lie in
 * two wedges, one beside each wall, so only the wedges are looked along. Where two corners see each
 * other in them, the visibility graph has an edge. Each polygon keeps the cones that enter it, so a
 * spot finds its corners by two cross products for each, exactly, and with no walk. */
#pragma once

#include "index/hubs.h"
#include "mesh/locate.h"

/* Twice the number of a corner, and 1 more for the wedge beside its last wall. */
typedef uint32_t wp_wedge;

/* A cone from a corner. Its rays pass through two marks. */
typedef struct wp_view {
    wp_wedge wedge;
    uint32_t right;
    uint32_t left;
} wp_view;

/* A zeroed one is empty. */
typedef struct wp_sights {
    wp_spot *marks;   /* where each corner is, a spot on each wedge's open edge, and each vertex */
    uint32_t *firsts; /* by polygon, and one more: where its views begin */
    wp_view *views;
} wp_sights;

/* The visibility graph, whose nodes are the corners and whose costs are in steps. */
typedef struct wp_corner_graph {
    uint32_t *firsts;
    wp_edge *edges;
    wp_edge_run *sequels;
    size_t bytes; /* to give back to the budget when it is freed */
} wp_corner_graph;

/* Both start zeroed, and are the caller's to free even if it fails. The mesh is not coarse. */
wp_status wp_sights_build(wp_sights *sights, wp_corner_graph *graph, const wp_mesh *mesh,
                          wp_index_budget *budget);

void wp_sights_free(wp_sights *sights);

/* Some wedges, in an arena. One may be there twice. */
typedef struct wp_wedges {
    wp_wedge *items;
    size_t count;
} wp_wedges;

/* Finds those that see a spot, given all the polygons that hold it. */
wp_status wp_sights_find(const wp_sights *sights, wp_spot spot, const wp_holders *holders,
                         wp_arena *arena, wp_wedges *wedges);
