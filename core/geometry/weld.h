/* Vertex welding: finds points that are at the same place. */
#pragma once

#include <stdint.h>

#include "geometry/position.h"

/* Returns, for each point, the index of the first point that equals it. The caller frees the array.
 * It is NULL when memory runs out. */
uint32_t *wp_first_equals(const wp_points *points);

/* The same for positions, which count as equal if they are within `distance` along each axis. Some
 * that are a few times as far apart are welded too. */
uint32_t *wp_weld_positions(const wp_positions *positions, double distance);
