/* Ordering along a Hilbert curve, so that what is near in the order is near in the plane. */
#pragma once

#include <stdint.h>

#include "geometry/point.h"

/* The place of `point` on a curve through `bounds`. The top 8 bits are 0. */
uint64_t wp_hilbert_key(const wp_box *bounds, wp_point point);
