/* Locates points on a mesh, in plan view. */
#pragma once

#include "navmesh/query/polygons.h"

/* These are a flat mesh's forms of the methods of a space. They cannot tell a level's floors apart:
 * see floors.h. */
wp_location wp_navmesh_locate(const wp_space *space, wp_point point, uint32_t component);
void wp_navmesh_nearest(const wp_space *space, wp_point point, uint32_t component,
                        wp_nearest *nearest);
double wp_navmesh_clearance(const wp_space *space, wp_point point);

/* The location of a position whose `nearest` point of the mesh is within the rounding allowance.
 * The location's point is on the mesh, so that errors do not add up from one query to the next. */
wp_location wp_navmesh_take_back(const wp_navmesh *mesh, wp_position position,
                                 wp_poly_point nearest);
