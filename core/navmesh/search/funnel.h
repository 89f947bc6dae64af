/* The funnel algorithm, which finds the shortest path along a corridor of polygons. */
#pragma once

#include "navmesh/navmesh.h"

/* `entries` are the corridor's portals, each as the half-edge of the polygon that it enters.
 * Appends the turns after `from`, ending with `to`. */
wp_status wp_funnel(const wp_navmesh *mesh, wp_poly_point from, const uint32_t *entries,
                    size_t count, wp_poly_point to, wp_poly_points *turns);
