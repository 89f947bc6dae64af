/* String pulling for the paths of multi-source Polyanya over priced regions, which zigzag between
 * Steiner points. */
#pragma once

#include "navmesh/search/polyanya_multi.h"

typedef struct wp_polyanya_multi_path {
    double cost;  /* the total, in the search's units */
    wp_node root; /* the first node, which is in clear line */
} wp_polyanya_multi_path;

/* Cuts out the nodes that a clear line can skip at no more cost. */
wp_polyanya_multi_path wp_polyanya_multi_tighten(const wp_polyanya_multi *multi, wp_poly_point from,
                                                 wp_polyanya_multi_path path);
