/* Random shapes on grids, and a test of one cell that shares no code with grid/edit/cover.c. Their
 * numbers are quarters, so the test is exact and many centres lie on edges. */
#pragma once

#include "base/containers/arena.h"
#include "base/random.h"
#include "geometry/shape.h"

/* In or near a grid of that size, and at most about `reach` across. It points into `arena`. */
wp_shape grid_shape_create(wp_arena *arena, wp_random *random, int width, int height, int reach);

bool grid_shape_covers(const wp_shape *shape, double x, double y);

static inline wp_shape grid_rect(double x, double y, double width, double height, uint16_t terrain)
{
    return (wp_shape){WP_SHAPE_RECT, {x, y, width, height}, .terrain = terrain};
}
