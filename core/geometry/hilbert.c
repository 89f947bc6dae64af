#include "geometry/hilbert.h"

enum {
    BITS = 28
};

uint64_t wp_hilbert_key(const wp_box *bounds, wp_point point)
{
    double side = wp_max(bounds->high.x - bounds->low.x, bounds->high.y - bounds->low.y);
    const double last = (1 << BITS) - 1;
    uint32_t x = side > 0 ? (uint32_t)((point.x - bounds->low.x) / side * last) : 0;
    uint32_t y = side > 0 ? (uint32_t)((point.y - bounds->low.y) / side * last) : 0;
    uint64_t key = 0;
    for (int bit = BITS - 1; bit >= 0; bit--) {
        uint32_t right = x >> bit & 1;
        uint32_t up = y >> bit & 1;
        key = key << 2 | (3 * right ^ up);
        /* The two lower quarters hold the curve transposed, and the second of them reversed. */
        uint32_t reverse = -(right & ~up);
        uint32_t transpose = (x ^ y) & (up - 1);
        x ^= reverse ^ transpose;
        y ^= reverse ^ transpose;
    }
    return key;
}
