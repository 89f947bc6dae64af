/* Finds the seams of an imported mesh: walls that lie against each other at one height, apart from
 * float noise.
 *
 * Exporters give each polygon its own copies of the vertices, round them to float32, and let one
 * long edge meet several short ones at T-junctions. A seam is closed by welding the copies, and by
 * splitting each wall at the vertices of the walls that lie against it. The two polygons then have
 * whole edges in common. */
#pragma once

#include "base/containers/sort.h"
#include "navmesh/navmesh.h"

/* How far apart two copies of one vertex may be, in steps. */
typedef struct wp_noise {
    double across;
    double up;
} wp_noise;

/* The noise that the mesh's coordinates may have. `heights` has one for each vertex, or none. */
wp_noise wp_navmesh_noise(const wp_navmesh *mesh, const wp_heights *heights, double agent_height);

/* A zeroed one is empty. */
typedef struct wp_seams {
    uint32_t *welded; /* by vertex: the one that it is welded to */
    /* The keys are walls. The items are the vertices that split each, from its start to its end. */
    wp_keyed_list splits;
    bool are_any;
} wp_seams;

/* The mesh is not yet complete, but its half-edges have been joined. Free the seams even after a
 * failure. */
wp_status wp_seams_find(wp_seams *seams, const wp_navmesh *mesh, const wp_heights *heights,
                        wp_noise noise);

void wp_seams_free(wp_seams *seams);
