/* What lies between the rims of the ground: the edges where a ground face has no neighbour. */
#pragma once

#include "level/soup.h"

/* Adds faces to the soup where two rims run close to each other.
 *
 * If they face each other, a bridge of ground spans the crack. A hairline would otherwise be a
 * wall, and a radius would widen it. If one rim juts out just below the other, a lid covers the
 * ledge at the upper height. The lid only blocks, so a moulding on a wall does not make two steps
 * of it. */
wp_status wp_soup_mend_rims(wp_soup *soup, wp_bake_plan *plan);
