/* Pulling taut the ways of a wave over priced regions, which zigzag between its marks. */
#pragma once

#include "navmesh/search/polyanya_multi.h"

typedef struct wp_polyanya_multi_way {
    double cost;  /* in all, as the wave counts it */
    wp_node root; /* the first that it comes to, in a clear line */
} wp_polyanya_multi_way;

/* Cuts out the nodes that a clear line can skip at no more cost. */
wp_polyanya_multi_way wp_polyanya_multi_tighten(const wp_polyanya_multi *wave, wp_poly_point from,
                                                wp_polyanya_multi_way way);
