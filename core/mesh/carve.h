/* Obstacles and regions on a ready mesh.
 *
 * Each of its polygons is carved by itself, and the pieces are joined only where their origins
 * were. So floors that overlap stay apart, and walls of no thickness stay walls. */
#pragma once

#include "base/build.h"
#include "mesh/index.h"

/* A `cover` is an outline of rings that has none in layer 0, whose paint is that of the ready mesh
 * itself. It has all the shapes that meet the polygons to be carved. */

wp_status wp_mesh_carve(wp_mesh **carved, const wp_mesh *ready, const wp_outline *cover,
                        const wp_build *build);

/* Carves some polygons of the ready mesh again, in place of what `old` has of them: `old` is the
 * ready mesh, or was carved from it. It fails as wp_mesh_repair does. */
wp_status wp_mesh_carve_again(wp_mesh **carved, const wp_mesh *old, const wp_mesh *ready,
                              const wp_polygon_set *origins, const wp_outline *cover,
                              const wp_build *build);
