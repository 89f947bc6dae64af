/* Finds a cheap path along a corridor whose polygons differ in price. */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_corridor {
    wp_poly_point from;
    wp_poly_point to;
    const uint32_t *entries; /* the portals, as half-edges of the polygons entered */
    double *shares;          /* where the path crosses each: a first guess, which is changed */
    size_t count;
} wp_corridor;

/* Sets `turns` to the path, both ends included. The path is taut between changes of price, and
 * bends at each change by Snell's law. */
wp_status wp_refract(const wp_navmesh *mesh, const double *prices, const wp_corridor *corridor,
                     wp_poly_points *turns);
