/* Looking from a place of one mesh for the edge of another, which covers a part of the same ground.
 *
 * Cones of sight spread across the polygons by their joins, the nearest first, so a gaze never
 * passes a wall or changes floor. (Bungiu and others, "Efficient Computation of Visibility
 * Polygons", 2014.) */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_visibility_walk {
    const wp_navmesh *ground;
    const wp_navmesh *target; /* on the same lattice */
    wp_poly_point eye;        /* on the ground, and off the target */
    double reach;             /* in steps; the callbacks may lower it */
    /* Is told of the nearest place of each stretch of the target's walls that is in sight. */
    void (*see_edge)(struct wp_visibility_walk *gaze, wp_poly_point place, double steps);
    /* May be NULL. Is told of the ground's corners that are in sight. */
    void (*see_corner)(struct wp_visibility_walk *gaze, const wp_half_edge *half_edge,
                       double steps);
} wp_visibility_walk;

void wp_visibility_walk_around(wp_visibility_walk *gaze);

/* Whether places of two meshes of one map, which are at one fixed point, are on the same floor. */
bool wp_poly_points_share_floor(const wp_navmesh *mesh, wp_poly_point place,
                                const wp_navmesh *other_mesh, wp_poly_point other);
