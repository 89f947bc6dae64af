/* Obstacles and regions on a ready mesh.
 *
 * Each of its polygons is carved by itself, and the pieces are joined only where their origins
 * were. So floors that overlap stay apart, and walls of no thickness stay walls. */
#pragma once

#include "base/build.h"
#include "navmesh/poly_bvh.h"

/* All the shapes that meet the polygons to be carved. */
typedef struct wp_covering {
    wp_outline outline;          /* of rings, with none in layer 0 */
    WP_ARRAY(wp_volume) volumes; /* on a level: those of the layers after that */
    const bool *open;            /* which of the ready mesh's own terrains are */
} wp_covering;

wp_status wp_navmesh_carve(wp_navmesh **carved, const wp_navmesh *ready, const wp_covering *cover,
                           const wp_build *build);

/* Carves some polygons of the ready mesh again, in place of what `old` has of them: `old` is the
 * ready mesh, or was carved from it. It fails as wp_navmesh_repair does. */
wp_status wp_navmesh_carve_again(wp_navmesh **carved, const wp_navmesh *old,
                                 const wp_navmesh *ready, const wp_polygon_set *origins,
                                 const wp_covering *cover, const wp_build *build);
