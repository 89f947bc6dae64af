#include "geometry/shape.h"

#include <string.h>

size_t wp_shape_ring_count(const wp_shape *shape)
{
    return shape->kind == WP_SHAPE_POLYGON ? shape->ring_count : 1;
}

wp_ring wp_shape_ring(const wp_shape *shape, size_t index, bool inscribed,
                      wp_point room[WP_CIRCLE_SIDES])
{
    const double *n = shape->numbers;
    if (shape->kind == WP_SHAPE_POLYGON) {
        return shape->rings[index];
    }
    if (shape->kind == WP_SHAPE_POINT) {
        room[0] = (wp_point){n[0], n[1]};
        return (wp_ring){room, 1};
    }
    if (shape->kind == WP_SHAPE_RECT) {
        room[0] = (wp_point){n[0], n[1]};
        room[1] = (wp_point){n[0] + n[2], n[1]};
        room[2] = (wp_point){n[0] + n[2], n[1] + n[3]};
        room[3] = (wp_point){n[0], n[1] + n[3]};
        return (wp_ring){room, 4};
    }
    /* Either way the polygon touches the circle at its four extremes. */
    const double turn = 2 * M_PI / WP_CIRCLE_SIDES;
    double reach = inscribed ? n[2] : n[2] / cos(turn / 2);
    for (int i = 0; i < WP_CIRCLE_SIDES; i++) {
        double angle = turn * (inscribed ? i : i + 0.5);
        room[i] = (wp_point){n[0] + reach * cos(angle), n[1] + reach * sin(angle)};
    }
    return (wp_ring){room, WP_CIRCLE_SIDES};
}

size_t wp_shape_vertex_count(const wp_shape *shape)
{
    if (shape->kind == WP_SHAPE_POINT) {
        return 1;
    }
    if (shape->kind != WP_SHAPE_POLYGON) {
        return shape->kind == WP_SHAPE_RECT ? 4 : WP_CIRCLE_SIDES;
    }
    size_t count = 0;
    for (size_t i = 0; i < shape->ring_count; i++) {
        count += shape->rings[i].count;
    }
    return count;
}

size_t wp_shape_bytes(const wp_shape *shape)
{
    size_t point_count = shape->kind == WP_SHAPE_POLYGON ? wp_shape_vertex_count(shape) : 0;
    return shape->ring_count * sizeof(wp_ring) + point_count * sizeof(wp_point) +
           (shape->id ? strlen(shape->id) + 1 : 0);
}

wp_shape wp_shape_copy(const wp_shape *shape, void *room)
{
    wp_shape copy = *shape;
    wp_ring *rings = room;
    wp_point *points = (wp_point *)(void *)(rings + shape->ring_count);
    for (size_t i = 0; i < shape->ring_count; i++) {
        rings[i] = (wp_ring){points, shape->rings[i].count};
        for (size_t j = 0; j < rings[i].count; j++) {
            *points++ = shape->rings[i].points[j];
        }
    }
    copy.rings = rings;
    copy.id = shape->id ? memcpy(points, shape->id, strlen(shape->id) + 1) : NULL;
    return copy;
}

wp_box wp_shape_box(const wp_shape *shape)
{
    wp_point room[WP_CIRCLE_SIDES];
    wp_ring outside = wp_shape_ring(shape, 0, true, room);
    return wp_box_of(outside.points, outside.count);
}

wp_volume wp_shape_volume(const wp_shape *shape, double reach)
{
    return (wp_volume){wp_box_grown(wp_shape_box(shape), reach),
                       shape->has_heights ? (wp_band){shape->heights[0], shape->heights[1]}
                                          : (wp_band){-INFINITY, INFINITY}};
}

/* Returns whether the ring winds around the point. Updates `nearest` if the ring comes nearer. */
static bool approach_ring(wp_ring ring, wp_point point, wp_point *nearest)
{
    int winding = 0;
    for (size_t i = 0; i < ring.count; i++) {
        wp_point a = ring.points[i];
        wp_point b = ring.points[(i + 1) % ring.count];
        wp_point on_side = wp_segment_nearest(a, b, point);
        if (!(wp_distance(*nearest, point) <= wp_distance(on_side, point))) {
            *nearest = on_side;
        }
        if ((a.y <= point.y) != (b.y <= point.y) &&
            (wp_twice_area(a, b, point) > 0) == (b.y > a.y)) {
            winding += b.y > a.y ? 1 : -1;
        }
    }
    return winding != 0;
}

wp_point wp_shape_nearest(const wp_shape *shape, wp_point point)
{
    const double *n = shape->numbers;
    wp_point first = {n[0], n[1]};
    if (shape->kind == WP_SHAPE_POINT) {
        return first;
    }
    if (shape->kind == WP_SHAPE_RECT) {
        return (wp_point){wp_clamp(point.x, n[0], n[0] + n[2]),
                          wp_clamp(point.y, n[1], n[1] + n[3])};
    }
    if (shape->kind == WP_SHAPE_CIRCLE) {
        double distance = wp_distance(first, point);
        return distance <= n[2] ? point : wp_between(first, point, n[2] / distance);
    }
    wp_point nearest = {NAN, NAN};
    bool is_inside = approach_ring(shape->rings[0], point, &nearest);
    for (size_t i = 1; is_inside && i < shape->ring_count; i++) {
        is_inside = !approach_ring(shape->rings[i], point, &nearest);
    }
    return is_inside ? point : nearest;
}

double wp_shape_depth(const wp_shape *shape, wp_point point)
{
    const double *n = shape->numbers;
    if (shape->kind == WP_SHAPE_POINT || shape->kind == WP_SHAPE_CIRCLE) {
        return (shape->kind == WP_SHAPE_CIRCLE ? n[2] : 0) -
               wp_distance((wp_point){n[0], n[1]}, point);
    }
    wp_point room[WP_CIRCLE_SIDES];
    wp_point nearest = {INFINITY, INFINITY};
    bool is_inside = approach_ring(wp_shape_ring(shape, 0, true, room), point, &nearest);
    for (size_t i = 1; is_inside && i < shape->ring_count; i++) {
        is_inside = !approach_ring(shape->rings[i], point, &nearest);
    }
    return is_inside ? wp_distance(nearest, point) : -wp_distance(nearest, point);
}
