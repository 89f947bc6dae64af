/* The shortest way along a corridor of polygons. */
#pragma once

#include "navmesh/navmesh.h"

/* The corridor is the sides that it passes through, each as the polygon entered has it. Appends
 * the turns after `from`, ending with `to`. */
wp_status wp_funnel(const wp_navmesh *mesh, wp_poly_point from, const uint32_t *entries,
                    size_t count, wp_poly_point to, wp_poly_points *turns);
