/* The visibility graph of a mesh's reflex vertices, and what each of them sees.
 *
 * A path that is taut at a reflex vertex arrives and leaves along lines that graze the obstacle.
 * Those lines lie in two wedges, one beside each wall, so only the wedges are searched. The graph
 * has an edge wherever two vertices see each other within their wedges. Each polygon also keeps the
 * intervals that enter it, its views. So a point finds the vertices that see it with two exact
 * cross products for each view, and no walk. */
#pragma once

#include "index/hub_labels/hub_labels.h"
#include "navmesh/query/locate.h"

/* Twice the index of a reflex vertex, plus 1 for the wedge beside its last wall. */
typedef uint32_t wp_wedge;

/* The anchors that the two rays of an interval pass through. */
typedef struct wp_rays {
    uint32_t right;
    uint32_t left;
} wp_rays;

/* Most reflex vertices are small bumps. A view is *idle* if no path to a hub lies in the shadow
 * that its points cast, and otherwise *busy*. A polygon's busy views come before its idle ones. */
typedef struct wp_views {
    uint32_t first;
    uint32_t first_idle;
} wp_views;

/* A view is the part of one polygon that a reflex vertex sees. A zeroed graph is empty. */
typedef struct wp_visibility_graph {
    wp_fixed_point
        *anchors;    /* the reflex vertices, a point on each wedge's open edge, then all vertices */
    wp_views *views; /* by polygon, and one more */
    wp_wedge *wedges; /* these two by view */
    wp_rays *rays;
} wp_visibility_graph;

/* The visibility graph, whose nodes are the reflex vertices and whose costs are in steps. */
typedef struct wp_reflex_graph {
    uint32_t *firsts;
    wp_edge *edges;
    wp_edge_range *taut_successors;

} wp_reflex_graph;

/* Both graphs start zeroed, and the caller frees them even after a failure. The mesh must not be
 * patched. */
wp_status wp_visibility_graph_build(wp_visibility_graph *visibility, wp_reflex_graph *graph,
                                    const wp_navmesh *mesh, wp_index_budget *budget);

void wp_visibility_graph_free(wp_visibility_graph *visibility);
void wp_reflex_graph_free(wp_reflex_graph *graph);

/* Whether the view between these two directions from the wedge's vertex is busy. */
typedef bool wp_is_busy(const void *context, wp_wedge wedge, wp_fixed_point right,
                        wp_fixed_point left);

/* Until this is called, all views are busy. The views from a polygon's own vertices stay busy. */
wp_status wp_visibility_graph_set_idle(wp_visibility_graph *visibility, const wp_navmesh *mesh,
                                       wp_is_busy *is_busy, const void *context,
                                       const wp_cancel *cancel);

/* Whether the view includes a point, which must be in the view's polygon. */
WP_INLINE bool wp_view_includes(const wp_visibility_graph *visibility, uint32_t view,
                                wp_fixed_point at)
{
    wp_fixed_point root = visibility->anchors[visibility->wedges[view] / 2];
    wp_fixed_point vector = wp_vector(root, at);
    /* The tests are combined, since neither can be predicted. */
    return (wp_cross(wp_vector(root, visibility->anchors[visibility->rays[view].right]), vector) |
            wp_cross(vector, wp_vector(root, visibility->anchors[visibility->rays[view].left]))) >=
           0;
}
