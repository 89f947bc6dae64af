/* Finding points that are at one place. */
#pragma once

#include <stdint.h>

#include "geometry/position.h"

/* For each point, the index of the first that equals it. The caller frees them; NULL when memory
 * runs out. */
uint32_t *wp_first_equals(const wp_points *points);

/* The same for positions, whose heights must be equal too. */
uint32_t *wp_first_equal_positions(const wp_positions *positions);
