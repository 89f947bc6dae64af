/* Finding points that are at one place. */
#pragma once

#include <stdint.h>

#include "geometry/point.h"

/* For each point, the index of the first that equals it. The caller frees them; NULL when memory
 * runs out. */
uint32_t *wp_first_equals(const wp_points *points);
