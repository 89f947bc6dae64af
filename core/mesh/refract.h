/* A cheap way along a corridor whose polygons differ in price. */
#pragma once

#include "mesh/mesh.h"

typedef struct wp_corridor {
    wp_place from;
    wp_place to;
    const uint32_t *entries; /* the sides passed, each as the polygon entered has it */
    double *shares;          /* how far along each the way passes: a first guess, to be changed */
    size_t count;
} wp_corridor;

/* Sets `turns` to the way, both ends included. It is taut between changes of price, and bends at
 * each as light would. */
wp_status wp_refract(const wp_mesh *mesh, const double *prices, const wp_corridor *corridor,
                     wp_places *turns);

/* The point so far along a side, in steps. */
static inline wp_point wp_side_point(const wp_mesh *mesh, uint32_t side, double share)
{
    const wp_side *own = wp_side_at(mesh, side);
    return wp_between(wp_spot_point(own->at), wp_spot_point(wp_side_end(mesh, own)), share);
}
