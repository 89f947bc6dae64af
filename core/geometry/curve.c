#include "geometry/curve.h"

wp_point wp_towards(wp_point from, wp_point to, double distance)
{
    double length = wp_distance(from, to);
    return length > 0 ? wp_between(from, to, distance / length)
                      : (wp_point){from.x + distance, from.y};
}

wp_point wp_beside(wp_point point, wp_point a, wp_point b, double distance)
{
    double share = distance / wp_distance(a, b);
    return (wp_point){point.x + (a.y - b.y) * share, point.y + (b.x - a.x) * share};
}

static bool straddles(const wp_curve *line, const wp_curve *segment)
{
    double a_left = wp_twice_area(line->a, line->b, segment->a);
    double b_left = wp_twice_area(line->a, line->b, segment->b);
    return wp_min(a_left, b_left) < 0 && wp_max(a_left, b_left) > 0;
}

double wp_segments_distance(const wp_curve *first, const wp_curve *second)
{
    if (straddles(first, second) && straddles(second, first)) {
        return 0;
    }
    return wp_min(wp_min(wp_segment_distance(first->a, first->b, second->a),
                         wp_segment_distance(first->a, first->b, second->b)),
                  wp_min(wp_segment_distance(second->a, second->b, first->a),
                         wp_segment_distance(second->a, second->b, first->b)));
}

/* Half of the chord that is `distance` from a circle's centre; 0 if that is outside. */
static double half_chord(double radius, double distance)
{
    return sqrt(wp_max((radius - distance) * (radius + distance), 0));
}

/* The points of the segment that are nearest to where its line enters and leaves the circle. */
static void find_chord(wp_curve segment, wp_point centre, double radius, wp_point ends[2])
{
    wp_point a = segment.a;
    wp_point b = segment.b;
    double length = wp_max(wp_distance(a, b), 1e-100);
    double along = ((centre.x - a.x) * (b.x - a.x) + (centre.y - a.y) * (b.y - a.y)) / length;
    double half = half_chord(radius, fabs(wp_twice_area(a, b, centre)) / length);
    ends[0] = wp_between(a, b, wp_clamp((along - half) / length, 0, 1));
    ends[1] = wp_between(a, b, wp_clamp((along + half) / length, 0, 1));
}

bool wp_segment_clip(wp_curve *segment, wp_point centre, double radius)
{
    wp_point ends[2];
    find_chord(*segment, centre, radius, ends);
    bool meets = wp_segment_distance(segment->a, segment->b, centre) <= radius;
    *segment = (wp_curve){ends[0], ends[1]};
    return meets;
}

/* Finds points of the first curve that include all the crossings. If only one curve is a segment,
 * it must be the first. */
static size_t find_candidates(const wp_curve *first, const wp_curve *second, wp_point points[2])
{
    if (second->radius == 0) {
        double a_left = wp_twice_area(second->a, second->b, first->a);
        double b_left = wp_twice_area(second->a, second->b, first->b);
        if (a_left == b_left) {
            return 0;
        }
        points[0] = wp_between(first->a, first->b, wp_clamp(a_left / (a_left - b_left), 0, 1));
        return 1;
    }
    if (first->radius == 0) {
        find_chord(*first, second->a, second->radius, points);
        return 2;
    }
    double apart = wp_distance(first->a, second->a);
    if (apart == 0) {
        return 0;
    }
    double along =
        (apart + (first->radius - second->radius) * (first->radius + second->radius) / apart) / 2;
    wp_point middle =
        wp_towards(first->a, second->a, wp_clamp(along, -first->radius, first->radius));
    double half = half_chord(first->radius, fabs(along));
    points[0] = wp_beside(middle, first->a, second->a, half);
    points[1] = wp_beside(middle, first->a, second->a, -half);
    return 2;
}

size_t wp_curves_cross(const wp_curve *first, const wp_curve *second, double slack,
                       wp_point crossings[2])
{
    wp_box boxes[] = {wp_box_grown(wp_curve_box(first), slack), wp_curve_box(second)};
    if (!wp_boxes_meet(&boxes[0], &boxes[1])) {
        return 0;
    }
    const wp_curve *other = first->radius > 0 ? first : second;
    size_t found = find_candidates(other == first ? second : first, other, crossings);
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        crossings[count] = crossings[i];
        count +=
            fabs(wp_segment_distance(other->a, other->b, crossings[i]) - other->radius) <= slack;
    }
    return count;
}
