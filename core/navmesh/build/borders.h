/* Turns a set of a mesh's polygons back into an outline. The border of the set counts as a wall. */
#pragma once

#include "base/build.h"
#include "navmesh/poly_bvh.h"

/* Adds the polygons of the set, with every vertex, to an outline of borders. */
wp_status wp_navmesh_add_borders(wp_outline *borders, const wp_navmesh *mesh,
                                 const wp_polygon_set *set);

/* Sets an empty outline to what is left of the polygons for an agent with a radius, which is in the
 * map's units. The walls move in, and the terrains stay where they are. */
wp_status wp_navmesh_trace_eroded(wp_outline *outline, const wp_navmesh *mesh,
                                  const wp_polygon_set *set, double radius, const wp_build *build);
