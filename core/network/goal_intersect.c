/* The area within range of a shape's outline is a disc at each corner and a strip along each side.
 * The line is inside each of those for one span. It comes within range at the start of the first
 * span, and goes out of range where it leaves a span and is in no other, nor inside a shape. */
#include "network/goal_intersect.h"

typedef struct span {
    double low;
    double high;
} span;

typedef struct intersection {
    const wp_goals *goals;
    wp_point a;
    wp_point b;
    double length;
    wp_box reach; /* no target outside it matters */
    double at;    /* the fraction of the line that has been covered */
    double entry; /* the first fraction after `at` where a span begins */
    double exit;  /* the last fraction where a span that holds `at` ends */
} intersection;

static void take_span(intersection *m, span s)
{
    if (s.low > s.high || s.high <= m->at) {
        return;
    }
    if (s.low > m->at) {
        m->entry = wp_min(m->entry, s.low);
    } else {
        m->exit = wp_max(m->exit, s.high);
    }
}

static double along(wp_point from, wp_point to, wp_point point)
{
    return (to.x - from.x) * (point.x - from.x) + (to.y - from.y) * (point.y - from.y);
}

static void take_disc(intersection *m, wp_point centre, double radius)
{
    double foot = along(m->a, m->b, centre) / m->length;
    double across = wp_twice_area(m->a, m->b, centre) / m->length;
    if (fabs(across) <= radius) {
        double half = sqrt((radius - across) * (radius + across));
        take_span(m, (span){(foot - half) / m->length, (foot + half) / m->length});
    }
}

/* Clips a span to where a linear measure is within bounds. The measure is `first` at `a` and `last`
 * at `b`. */
static span clip_span(span s, double first, double last, span bounds)
{
    if (first == last) {
        return first >= bounds.low && first <= bounds.high ? s : (span){1, 0};
    }
    double one = (bounds.low - first) / (last - first);
    double other = (bounds.high - first) / (last - first);
    return (span){wp_max(s.low, wp_min(one, other)), wp_min(s.high, wp_max(one, other))};
}

static void take_strip(intersection *m, wp_point from, wp_point to)
{
    double length = wp_distance(from, to);
    double width = m->goals->range * length;
    span s = clip_span((span){-INFINITY, INFINITY}, along(from, to, m->a), along(from, to, m->b),
                       (span){0, length * length});
    if (length > 0) {
        take_span(m, clip_span(s, wp_twice_area(from, to, m->a), wp_twice_area(from, to, m->b),
                               (span){-width, width}));
    }
}

static double measure(void *context, const wp_box *box)
{
    return !wp_boxes_meet(box, &((const intersection *)context)->reach);
}

static double take_target(void *context, uint32_t index, double limit)
{
    intersection *m = context;
    const wp_target *target = &m->goals->targets[index];
    const wp_shape *shape = &target->shape;
    if (target->is_terrain) {
        return limit;
    }
    if (shape->kind == WP_SHAPE_CIRCLE) {
        take_disc(m, wp_shape_anchor(shape), shape->numbers[2] + m->goals->range);
        return limit;
    }
    for (size_t i = 0; i < wp_shape_ring_count(shape); i++) {
        wp_point room[WP_CIRCLE_SIDES];
        wp_ring ring = wp_shape_ring(shape, i, true, room);
        for (size_t j = 0; j < ring.count; j++) {
            take_disc(m, ring.points[j], m->goals->range);
            take_strip(m, ring.points[j], ring.points[(j + 1) % ring.count]);
        }
    }
    return limit;
}

static bool is_goal(const intersection *m, double share, double slack)
{
    size_t target = 0;
    return wp_goals_shortfall(m->goals, wp_goals_distance(m->goals, wp_between(m->a, m->b, share),
                                                          &target)) <= slack;
}

double wp_goals_meet(const wp_goals *goals, wp_point a, wp_point b, double slack)
{
    wp_box box = wp_box_with((wp_box){a, a}, b);
    double range = goals->range;
    intersection m = {goals, a, b, wp_distance(a, b), wp_box_grown(box, range)};
    while (m.length > 0) {
        m.entry = INFINITY;
        m.exit = m.at;
        wp_box_tree_search(&goals->tree, 0, measure, take_target, &m);
        m.at = goals->flees && m.exit > m.at ? m.exit : m.entry;
        if (m.at >= 1) {
            break;
        }
        if (is_goal(&m, m.at, slack)) {
            return m.at;
        }
    }
    return is_goal(&m, 1, slack) ? 1 : INFINITY;
}
