/* Finds the way out for an agent on a mesh that stands inside a shape that it avoids. */
#pragma once

#include "search/ways_out.h"

/* Sets the paths of `ways`, whose ground and start are set already. `overlaid` is that ground
 * without the avoided shapes, and the start is not on it. */
wp_status wp_navmesh_find_ways_out(wp_ways_out *ways, const wp_space *overlaid,
                                   const wp_prices *prices, const wp_cancel *cancel);
