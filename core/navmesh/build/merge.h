/* Turns an outline into a few large convex polygons, by triangulating it and merging the
 * triangles. */
#pragma once

#include "base/build.h"
#include "navmesh/navmesh.h"

/* Adds the outline's polygons to a mesh that is being made, and joins them to each other. A patch
 * gets no vertex that the outline does not call for, so that it fits its neighbours. */
wp_status wp_navmesh_add_outline(wp_navmesh *mesh, const wp_outline *outline, bool is_patch,
                                 const wp_build *build);
