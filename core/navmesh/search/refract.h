/* A cheap way along a corridor whose polygons differ in price. */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_corridor {
    wp_poly_point from;
    wp_poly_point to;
    const uint32_t *entries; /* the sides passed, each as the polygon entered has it */
    double *shares;          /* how far along each the way passes: a first guess, to be changed */
    size_t count;
} wp_corridor;

/* Sets `turns` to the way, both ends included. It is taut between changes of price, and bends at
 * each as light would. */
wp_status wp_refract(const wp_navmesh *mesh, const double *prices, const wp_corridor *corridor,
                     wp_poly_points *turns);
