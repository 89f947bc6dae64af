/* The planes are added one by one. When a plane excludes the best velocity so far, the new best
 * lies on that plane's border, which leaves a problem in one dimension. (Seidel, 1991.) */
#include "crowd/half_planes.h"

/* A fraction of the speed, so that rounding cannot close the gap between two facing planes. */
#define SLACK 1e-10

/* Finds the best velocity on the border of plane `last`. Returns false if there is none. */
static bool solve_on_border(const wp_half_plane *planes, size_t last, double max_speed,
                            wp_point wanted, wp_point *best)
{
    double bound = planes[last].bound;
    if (bound < -max_speed) {
        return false;
    }
    wp_point foot = wp_times(planes[last].normal, bound);
    wp_point along = wp_left_of(planes[last].normal);
    double most = sqrt(wp_max(max_speed * max_speed - bound * bound, 0));
    double least = -most;
    for (size_t i = 0; i < last; i++) {
        double slope = wp_inner(planes[i].normal, along);
        double room = planes[i].bound + SLACK * max_speed - wp_inner(planes[i].normal, foot);
        if (slope * least > room && slope * most > room) {
            return false;
        }
        if (slope * most > room) {
            most = room / slope;
        } else if (slope * least > room) {
            least = room / slope;
        }
    }
    *best = wp_plus(foot, along, wp_clamp(wp_inner(wanted, along), least, most));
    return true;
}

bool wp_nearest_allowed(const wp_half_plane *planes, size_t count, double max_speed,
                        wp_point wanted, wp_point *velocity)
{
    wp_point best = wp_capped(wanted, max_speed);
    for (size_t i = 0; i < count; i++) {
        if (wp_inner(planes[i].normal, best) > planes[i].bound + SLACK * max_speed &&
            !solve_on_border(planes, i, max_speed, wanted, &best)) {
            return false;
        }
    }
    *velocity = best;
    return true;
}
