/* Ordering along a Hilbert curve, so that points near in the order are near in the plane. */
#pragma once

#include <stdint.h>

#include "geometry/point.h"

/* The distance of `point` along a Hilbert curve through `bounds`. The top 8 bits are 0. */
uint64_t wp_hilbert_key(const wp_box *bounds, wp_point point);
