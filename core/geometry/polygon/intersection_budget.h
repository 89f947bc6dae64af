/* How much work some lines are to an algorithm that compares each two whose boxes meet. It can be
 * the square of their number, so it is paid for before such an algorithm is given them. */
#pragma once

#include "base/build.h"
#include "geometry/point.h"

typedef struct wp_stroke {
    wp_point from;
    wp_point to;
} wp_stroke;

typedef WP_ARRAY(wp_stroke) wp_strokes;

/* The comparisons that one step of a build may make among so many lines. */
size_t wp_tangle_allowance(const wp_build *build, size_t line_count);

/* Pays 1 for each such pair, and `crossing_price` more if they meet other than at a common end.
 * It stops with WP_TOO_TANGLED as soon as the budget runs out. */
wp_status wp_pay_for_tangle(const wp_strokes *strokes, size_t crossing_price, size_t *budget,
                            const wp_cancel *cancel);
