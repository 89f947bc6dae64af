/* Carves obstacles and regions into an imported mesh.
 *
 * Each polygon is carved by itself, and the pieces are joined only where their origins were joined.
 * So floors that overlap stay apart, and walls of no thickness stay walls. */
#pragma once

#include "base/build.h"
#include "navmesh/poly_bvh.h"

/* All the shapes that meet the polygons to be carved. */
typedef struct wp_covering {
    wp_outline outline;          /* of rings, with none in layer 0 */
    WP_ARRAY(wp_volume) volumes; /* on a level: one for each later layer */
    const bool *open;            /* by terrain of the imported mesh: whether it is walkable */
} wp_covering;

wp_status wp_navmesh_carve(wp_navmesh **carved, const wp_navmesh *imported,
                           const wp_covering *cover, const wp_build *build);

/* Carves some polygons of the imported mesh again, and replaces their pieces in `old`. `old` is the
 * imported mesh, or was carved from it. It fails as wp_navmesh_repair does. */
wp_status wp_navmesh_carve_again(wp_navmesh **carved, const wp_navmesh *old,
                                 const wp_navmesh *imported, const wp_polygon_set *origins,
                                 const wp_covering *cover, const wp_build *build);
