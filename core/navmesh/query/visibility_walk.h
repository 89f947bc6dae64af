/* Looks around from a point of one mesh for the border of another, which covers part of the same
 * ground.
 *
 * Cones of sight spread across the polygons by their joins, the nearest first, so the walk never
 * passes through a wall or changes floor. (Bungiu and others, "Efficient Computation of Visibility
 * Polygons", 2014.) */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_visibility_walk {
    const wp_navmesh *ground;
    const wp_navmesh *target; /* on the same lattice */
    wp_poly_point eye;        /* on the ground, and off the target */
    double reach;             /* in steps; the callbacks may lower it */
    /* Called with the nearest point of each visible stretch of the target's walls. */
    void (*on_border)(struct wp_visibility_walk *walk, wp_poly_point poly_point, double steps);
    /* Called with each visible reflex vertex of the ground. May be NULL. */
    void (*on_reflex_vertex)(struct wp_visibility_walk *walk, const wp_half_edge *half_edge,
                             double steps);
} wp_visibility_walk;

void wp_visibility_walk_around(wp_visibility_walk *walk);

/* Whether two points with the same coordinates, on two meshes of one map, are on the same floor. */
bool wp_poly_points_share_floor(const wp_navmesh *mesh, wp_poly_point point,
                                const wp_navmesh *other_mesh, wp_poly_point other);
