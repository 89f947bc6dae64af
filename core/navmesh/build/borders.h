/* From some of a mesh's polygons back to an outline. Where they end counts as a wall. */
#pragma once

#include "base/build.h"
#include "navmesh/poly_bvh.h"

/* Adds them, with every vertex, to an outline of borders. */
wp_status wp_navmesh_add_borders(wp_outline *borders, const wp_navmesh *mesh,
                                 const wp_polygon_set *set);

/* Sets an empty outline to what a radius, in the map's units, leaves of them. The walls move in;
 * the terrains stay where they are. */
wp_status wp_navmesh_trace_eroded(wp_outline *outline, const wp_navmesh *mesh,
                                  const wp_polygon_set *set, double radius, const wp_build *build);
