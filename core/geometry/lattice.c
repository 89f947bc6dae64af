#include "geometry/lattice.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_STEPS 1e12
#define MOST_FROM_ORIGIN 1e15 /* in steps; doubles are then still 8 to a step */
#define FARTHEST 0x1p60
#define LAST_EXACT_POWER 1e22

wp_lattice wp_lattice_for(wp_box bounds)
{
    double side = wp_max(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
    if (!(side > 0)) {
        bounds = (wp_box){.high = {1, 1}};
        side = 1;
    }
    double reach = wp_max(wp_max(fabs(bounds.low.x), fabs(bounds.high.x)),
                          wp_max(fabs(bounds.low.y), fabs(bounds.high.y)));
    double least_step = wp_max(wp_max(side / MOST_STEPS, reach / MOST_FROM_ORIGIN), 1e-200);
    wp_lattice lattice = {.power = 1, .is_fine = least_step < 1};
    while (lattice.is_fine ? lattice.power * 10 * least_step <= 1 : lattice.power < least_step) {
        lattice.power *= 10;
    }
    lattice.step = lattice.is_fine ? 1 / lattice.power : lattice.power;
    wp_point centre = wp_lattice_scale(&lattice, wp_between(bounds.low, bounds.high, 0.5));
    lattice.shift = (wp_point){round(centre.x), round(centre.y)};
    return lattice;
}

wp_point wp_lattice_scale(const wp_lattice *lattice, wp_point point)
{
    double x = lattice->is_fine ? point.x * lattice->power : point.x / lattice->power;
    double y = lattice->is_fine ? point.y * lattice->power : point.y / lattice->power;
    /* The limit is beyond any real coordinate, and its square does not overflow. */
    return (wp_point){wp_clamp(x - lattice->shift.x, -1e120, 1e120),
                      wp_clamp(y - lattice->shift.y, -1e120, 1e120)};
}

/* The double nearest to a whole number of steps. One operation gives it if the power is exact. */
static double coordinate_of(const wp_lattice *lattice, double steps)
{
    if (lattice->power <= LAST_EXACT_POWER) {
        return wp_lattice_length(lattice, steps);
    }
    char decimal[48];
    snprintf(decimal, sizeof decimal, "%.0fe%ld", steps, lround(log10(lattice->step)));
    return strtod(decimal, NULL);
}

wp_point wp_lattice_point(const wp_lattice *lattice, wp_fixed_point fixed_point)
{
    return (wp_point){coordinate_of(lattice, (double)fixed_point.x + lattice->shift.x),
                      coordinate_of(lattice, (double)fixed_point.y + lattice->shift.y)};
}

wp_box wp_lattice_unscale(const wp_lattice *lattice, wp_box box)
{
    return (wp_box){wp_lattice_point(lattice, wp_fixed_round(box.low)),
                    wp_lattice_point(lattice, wp_fixed_round(box.high))};
}

wp_fixed_point wp_fixed_round(wp_point scaled)
{
    double reach = wp_max(fabs(scaled.x), fabs(scaled.y));
    double share = reach > FARTHEST ? FARTHEST / reach : 1;
    return (wp_fixed_point){llrint(scaled.x * share), llrint(scaled.y * share)};
}

/* The determinant has some 180 bits. Floating point nearly always settles its sign; otherwise it
 * is summed exactly, as three digits of 45 bits. */
bool wp_in_circle(wp_fixed_point a, wp_fixed_point b, wp_fixed_point c, wp_fixed_point d)
{
    const wp_fixed_point vectors[] = {wp_vector(d, a), wp_vector(d, b), wp_vector(d, c)};
    double rough = 0;
    double size = 0;
    for (size_t i = 0; i < 3; i++) {
        wp_point p = wp_fixed_to_point(vectors[i]);
        wp_point q = wp_fixed_to_point(vectors[(i + 1) % 3]);
        wp_point r = wp_fixed_to_point(vectors[(i + 2) % 3]);
        double lift = p.x * p.x + p.y * p.y;
        rough += lift * (q.x * r.y - q.y * r.x);
        size += lift * (fabs(q.x * r.y) + fabs(q.y * r.x));
    }
    if (fabs(rough) > 1e-14 * size) {
        return rough > 0;
    }
    enum {
        BITS = 45
    };
    const wp_int128 mask = ((wp_int128)1 << BITS) - 1;
    wp_int128 digits[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        wp_int128 lift = wp_dot(vectors[i], vectors[i]);
        wp_int128 cross = wp_cross(vectors[(i + 1) % 3], vectors[(i + 2) % 3]);
        digits[0] += (lift & mask) * (cross & mask);
        digits[1] += (lift >> BITS) * (cross & mask) + (lift & mask) * (cross >> BITS);
        digits[2] += (lift >> BITS) * (cross >> BITS);
    }
    digits[1] += digits[0] >> BITS;
    digits[2] += digits[1] >> BITS;
    return digits[2] > 0 || (digits[2] == 0 && ((digits[0] | digits[1]) & mask) != 0);
}

static int compare_fixed_points(const void *left, const void *right)
{
    const wp_fixed_point *a = left;
    const wp_fixed_point *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

void wp_sort_fixed_points(wp_fixed_point *points, size_t count)
{
    if (count > 1) {
        qsort(points, count, sizeof *points, compare_fixed_points);
    }
}
