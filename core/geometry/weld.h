/* Finding points that are at one place. */
#pragma once

#include <stdint.h>

#include "geometry/position.h"

/* For each point, the index of the first that equals it. The caller frees them; NULL when memory
 * runs out. */
uint32_t *wp_first_equals(const wp_points *points);

/* The same for positions, which count as equal within `distance` along each axis. Some that are a
 * few times as far apart do too. */
uint32_t *wp_weld_positions(const wp_positions *positions, double distance);
