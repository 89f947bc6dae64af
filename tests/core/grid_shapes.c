#include "grid_shapes.h"

static double up_to(wp_random *random, int most, uint32_t parts)
{
    return wp_random_below(random, (uint32_t)most * parts + 1) / (double)parts;
}

wp_shape grid_shape_create(wp_arena *arena, wp_random *random, int width, int height, int reach)
{
    uint32_t parts = wp_random_below(random, 2) ? 1 : 4;
    wp_shape shape = {.kind = (wp_shape_kind)wp_random_below(random, WP_SHAPE_POINT + 1)};
    double margin = shape.kind == WP_SHAPE_POINT ? 1 : 1 + floor(reach / 2.0);
    shape.numbers[0] = up_to(random, width + (int)margin, parts) - margin;
    shape.numbers[1] = up_to(random, height + (int)margin, parts) - margin;
    shape.numbers[2] = up_to(random, shape.kind == WP_SHAPE_CIRCLE ? reach / 2 : reach, parts);
    shape.numbers[3] = up_to(random, reach, parts);
    if (shape.kind == WP_SHAPE_POLYGON) {
        shape.ring_count = 1 + wp_random_below(random, 3);
        wp_ring *rings = wp_arena_allocate(arena, shape.ring_count, sizeof *rings);
        for (size_t i = 0; i < shape.ring_count; i++) {
            size_t count = 3 + wp_random_below(random, i == 0 ? 7 : 2);
            wp_point *points = wp_arena_allocate(arena, count, sizeof *points);
            for (size_t j = 0; j < count; j++) {
                points[j].x = shape.numbers[0] + up_to(random, reach, parts);
                points[j].y = shape.numbers[1] + up_to(random, reach, parts);
            }
            rings[i] = (wp_ring){points, count};
        }
        shape.rings = rings;
    }
    return shape;
}

/* 1 inside, 0 on the edge, -1 outside. The angles that the sides span add up to whole turns. */
static int side_of(wp_ring ring, double x, double y)
{
    double angle = 0;
    for (size_t i = 0; i < ring.count; i++) {
        wp_point a = ring.points[i];
        wp_point b = ring.points[(i + 1) % ring.count];
        double cross = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
        double dot = (a.x - x) * (b.x - x) + (a.y - y) * (b.y - y);
        if (cross == 0 && dot <= 0) {
            return 0;
        }
        angle += atan2(cross, dot);
    }
    return fabs(angle) > 1 ? 1 : -1;
}

bool grid_shape_covers(const wp_shape *shape, double x, double y)
{
    const double *n = shape->numbers;
    if (shape->kind == WP_SHAPE_POINT) {
        return x - 0.5 <= n[0] && n[0] < x + 0.5 && y - 0.5 <= n[1] && n[1] < y + 0.5;
    }
    if (shape->kind == WP_SHAPE_RECT) {
        return n[0] <= x && x < n[0] + n[2] && n[1] <= y && y < n[1] + n[3];
    }
    if (shape->kind == WP_SHAPE_CIRCLE) {
        return (x - n[0]) * (x - n[0]) + (y - n[1]) * (y - n[1]) <= n[2] * n[2];
    }
    wp_box box = wp_box_of(shape->rings[0].points, shape->rings[0].count);
    bool covers =
        wp_box_distance_squared(&box, (wp_point){x, y}) == 0 && side_of(shape->rings[0], x, y) >= 0;
    for (size_t i = 1; covers && i < shape->ring_count; i++) {
        covers = side_of(shape->rings[i], x, y) <= 0;
    }
    return covers;
}
