/* What the corners of a mesh see.
 *
 * A path that is taut at a corner comes and goes along lines that graze its obstacle. Those lie in
 * two wedges, one beside each wall, so only the wedges are looked along. Where two corners see each
 * other in them, the visibility graph has an edge. Each polygon keeps the cones that enter it, so a
 * fixed point finds its corners by two cross products for each, exactly, and with no walk. */
#pragma once

#include "index/hub_labels/hub_labels.h"
#include "navmesh/query/locate.h"

/* Twice the number of a corner, and 1 more for the wedge beside its last wall. */
typedef uint32_t wp_wedge;

/* The marks that the two rays of a cone pass through. */
typedef struct wp_rays {
    uint32_t right;
    uint32_t left;
} wp_rays;

/* Most corners are small bumps, and a view from one is *idle*: no way to a hub lies in the
 * shadow that its fixed points cast. A polygon's busy views come before its idle ones. */
typedef struct wp_views {
    uint32_t first;
    uint32_t first_idle;
} wp_views;

/* A view is a cone from a corner, in one polygon. A zeroed one is empty. */
typedef struct wp_visibility_graph {
    wp_fixed_point
        *marks; /* where each corner is, a fixed point on each wedge's open edge, and each vertex */
    wp_views *views;  /* by polygon, and one more */
    wp_wedge *wedges; /* these two by view */
    wp_rays *rays;
} wp_visibility_graph;

/* The visibility graph, whose nodes are the corners and whose costs are in steps. */
typedef struct wp_corner_graph {
    uint32_t *firsts;
    wp_edge *edges;
    wp_edge_run *sequels;

} wp_corner_graph;

/* Both start zeroed, and are the caller's to free even if it fails. The mesh is not coarse. */
wp_status wp_visibility_graph_build(wp_visibility_graph *sights, wp_corner_graph *graph,
                                    const wp_navmesh *mesh, wp_index_budget *budget);

void wp_visibility_graph_free(wp_visibility_graph *sights);
void wp_corner_graph_free(wp_corner_graph *graph);

/* Whether the view between these two ways from the wedge's corner is busy. */
typedef bool wp_is_busy(const void *context, wp_wedge wedge, wp_fixed_point right,
                        wp_fixed_point left);

/* Until this is called, all views are busy. Those of a polygon's own corners stay so. */
wp_status wp_visibility_graph_set_idle(wp_visibility_graph *sights, const wp_navmesh *mesh,
                                       wp_is_busy *is_busy, const void *context,
                                       const wp_cancel *cancel);

/* Whether the view's corner sees a fixed point of its polygon. */
WP_INLINE bool wp_view_includes(const wp_visibility_graph *sights, uint32_t view,
                                wp_fixed_point fixed_point)
{
    wp_fixed_point root = sights->marks[sights->wedges[view] / 2];
    wp_fixed_point way = wp_way(root, fixed_point);
    /* The tests are combined, since neither can be predicted. */
    return (wp_cross(wp_way(root, sights->marks[sights->rays[view].right]), way) |
            wp_cross(way, wp_way(root, sights->marks[sights->rays[view].left]))) >= 0;
}
