/* A budget for algorithms that test every pair of segments whose boxes meet. That work can be
 * quadratic, so it is counted and charged before such an algorithm is run. */
#pragma once

#include "base/build.h"
#include "geometry/point.h"

typedef struct wp_float_segment {
    wp_point from;
    wp_point to;
} wp_float_segment;

typedef WP_ARRAY(wp_float_segment) wp_float_segments;

/* The tests of pairs that one stage of a build may make among this many segments. */
size_t wp_intersection_budget(const wp_build *build, size_t line_count);

/* Charges 1 for each pair whose boxes meet, and `crossing_price` more if the two segments meet
 * other than at a common end. Returns WP_TOO_MANY_INTERSECTIONS as soon as the budget runs out. */
wp_status wp_charge_intersections(const wp_float_segments *segments, size_t crossing_price,
                                  size_t *budget, const wp_cancel *cancel);
