/* The linear program of ORCA: the velocity nearest to a preferred one, among those that some
 * half-planes allow. */
#pragma once

#include "crowd/vectors.h"

/* Allows the velocities whose component along `normal`, a unit vector, is at most `bound`. */
typedef struct wp_half_plane {
    wp_point normal;
    double bound;
} wp_half_plane;

/* Returns false, and leaves `velocity` alone, if the planes allow no velocity within
 * `max_speed`. */
bool wp_nearest_allowed(const wp_half_plane *planes, size_t count, double max_speed,
                        wp_point wanted, wp_point *velocity);
