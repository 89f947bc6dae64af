/* Looking from a place of one mesh for the edge of another, which covers a part of the same ground.
 *
 * Cones of sight spread across the polygons by their joins, the nearest first, so a gaze never
 * passes a wall or changes floor. (Bungiu and others, "Efficient Computation of Visibility
 * Polygons", 2014.) */
#pragma once

#include "mesh/mesh.h"

typedef struct wp_gaze {
    const wp_mesh *ground;
    const wp_mesh *target; /* on the same lattice */
    wp_place eye;          /* on the ground, and off the target */
    double reach;          /* in steps; the callbacks may lower it */
    /* Is told of the nearest place of each stretch of the target's walls that is in sight. */
    void (*see_edge)(struct wp_gaze *gaze, wp_place place, double steps);
    /* May be NULL. Is told of the ground's corners that are in sight. */
    void (*see_corner)(struct wp_gaze *gaze, const wp_side *side, double steps);
} wp_gaze;

void wp_gaze_around(wp_gaze *gaze);

/* Whether places of two meshes of one map, which are at one spot, are on the same floor. */
bool wp_places_share_floor(const wp_mesh *mesh, wp_place place, const wp_mesh *other_mesh,
                           wp_place other);
