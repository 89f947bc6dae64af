/* Baking a model into a navmesh, straight from its triangles.
 *
 * The agent is first taken to be an upright line. It can stand on a ground face wherever no other
 * face is too high to step over and too low to pass under, and it can cross from one face to
 * another that is within a step of it. That is plane geometry for each pair of faces, so walls lie
 * where they were modelled, however thin they are and however the level is turned. A radius is
 * applied afterwards, by navmesh/build/erode.h.
 *
 *   soup        welds the triangles, and says which are ground
 *   mirrored    flips the shells that are inside out
 *   rims        bridges cracks, and covers ledges that are too narrow to help
 *   partition   divides the level into tiles, which are baked at once on several threads:
 *     footprints    draws each ground face, and what blocks it, in plan view
 *     floor_cells   triangulates those, and finds the floors of each triangle
 *     sheets        gathers the triangles into sheets
 *   sewing      joins the tiles
 *   straighten  takes needless vertices out, before navmesh/build/remesh.h makes convex polygons
 *   islands     drops the ground that is inside solids */
#pragma once

#include "level/mirrored.h"
#include "navmesh/navmesh.h"

typedef struct wp_bake_report {
    wp_mirror_report mirror;
    bool has_ground; /* the mesh has a polygon */
} wp_bake_report;

/* The model must have a triangle. Its faces that are inside out are flipped. The mesh is all of
 * terrain 0. Returns WP_BAKE_TOO_LONG past the build's `max_bake_work`. */
wp_status wp_model_bake(wp_space **space, wp_model *model, const wp_build *build,
                        wp_bake_report *report);
