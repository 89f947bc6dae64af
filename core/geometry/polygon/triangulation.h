/* Constrained Delaunay triangulation, on exact predicates.
 *
 * An edge is two half-edges, numbered 2n and 2n + 1, each with its triangle on its left. A flip
 * keeps an edge's number, so callers can index their own data by it. Four far corners are added, so
 * that every given point is inside. */
#pragma once

#include "base/cancel.h"
#include "geometry/lattice.h"

typedef struct wp_triangle_edge {
    uint32_t origin;
    uint32_t next; /* around its face */
} wp_triangle_edge;

enum {
    WP_OUTER_EDGE = 0 /* a half-edge whose triangle has two of the far corners */
};

typedef struct wp_triangulation {
    wp_fixed_points fixed_points;
    wp_triangle_edge *edges;
    size_t edge_count; /* of half-edges */
    bool *is_fixed;    /* by edge: whether it is constrained */
    uint32_t *leaving; /* a half-edge that leaves each vertex */
    wp_indices unchecked;
    wp_indices crossing;
} wp_triangulation;

/* Takes over `fixed_points`, which must all differ. Free the result even after a failure. */
wp_status wp_triangulate(wp_triangulation *result, wp_fixed_points *fixed_points,
                         const wp_cancel *cancel);

/* Adds a constrained edge from vertex `from` straight towards vertex `to`, as far as the first
 * vertex on the way, and sets `edge` to its half-edge in that direction. It must not cross another
 * constrained edge. */
wp_status wp_triangulation_fix(wp_triangulation *t, uint32_t from, uint32_t to, uint32_t *edge);

void wp_triangulation_free(wp_triangulation *t);

static inline uint32_t wp_twin(uint32_t edge)
{
    return edge ^ 1;
}

static inline wp_fixed_point wp_edge_origin(const wp_triangulation *t, uint32_t edge)
{
    return t->fixed_points.items[t->edges[edge].origin];
}
