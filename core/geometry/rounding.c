#include "geometry/rounding.h"

#include <float.h>

/* Both coordinates may have been cut off after the third decimal. */
#define THREE_DECIMALS 0.0015

static double float_spacing(double coordinate)
{
    return ldexp(FLT_EPSILON, ilogb(wp_clamp(fabs(coordinate), FLT_MIN, FLT_MAX)));
}

double wp_rounding_allowance(const wp_box *bounds, wp_point point)
{
    double side = wp_max(bounds->high.x - bounds->low.x, bounds->high.y - bounds->low.y);
    /* Three decimals are too few for a map that is much less than 1 across. */
    double decimals = side / 1000 < THREE_DECIMALS / 2 ? 0 : wp_min(side / 1000, THREE_DECIMALS);
    /* A float is within half a spacing of the point, and its shortest decimal within another. */
    double floats =
        wp_distance((wp_point){0, 0}, (wp_point){float_spacing(point.x), float_spacing(point.y)});
    double most = side / 100;
    if (floats / 2 > most) {
        return decimals; /* Floats are too coarse for this map, so its users have doubles. */
    }
    return decimals + wp_min(floats, most);
}

static double round_coordinate(double coordinate, int way)
{
    if (way % 2 == 1 && fabs(coordinate) < FLT_MAX) {
        coordinate = (float)coordinate;
    }
    if (way < 2) {
        return coordinate;
    }
    return (way < 4 ? rint(1000 * coordinate) : trunc(1000 * coordinate)) / 1000;
}

wp_point wp_round_point(wp_point point, int way)
{
    return (wp_point){round_coordinate(point.x, way), round_coordinate(point.y, way)};
}
