/* Points of the plane. */
#pragma once

#include "base/array.h"

typedef struct wp_point {
    double x;
    double y;
} wp_point;

typedef WP_ARRAY(wp_point) wp_points;

typedef struct wp_box {
    wp_point low;
    wp_point high;
} wp_box;
