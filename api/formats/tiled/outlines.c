#include "formats/tiled/outlines.h"

#define CURVE_ERROR 0.05 /* pixels */

/* Draws a rectangle whose corners are quarters of an ellipse. This covers rectangles, ellipses and
 * capsules. */
static wp_status draw_rounded(wp_points *line, wp_point size, wp_point radii,
                              const wp_affine *placed)
{
    double scale = wp_max(wp_distance((wp_point){0, 0}, placed->across),
                          wp_distance((wp_point){0, 0}, placed->down));
    double radius = scale * wp_max(fabs(radii.x), fabs(radii.y));
    int steps =
        (int)wp_clamp(ceil(M_PI / 4 * sqrt(radius / (2 * CURVE_ERROR))), 1, WP_CIRCLE_SIDES / 4.0);
    for (int quarter = 0; quarter < 4; quarter++) {
        wp_point middle = {quarter == 0 || quarter == 3 ? size.x - radii.x : radii.x,
                           quarter < 2 ? size.y - radii.y : radii.y};
        for (int i = 0; i <= steps; i++) {
            double angle = M_PI / 2 * (quarter + (double)i / steps);
            wp_point point = {middle.x + radii.x * cos(angle), middle.y + radii.y * sin(angle)};
            WP_TRY_ALLOC(wp_stroke_add_point(line, wp_affine_apply(placed, point)));
        }
    }
    return WP_OK;
}

static wp_status draw_line(wp_points *line, const wp_tiled_object *object, const wp_affine *placed)
{
    wp_point size = object->size;
    double half = wp_min(fabs(size.x), fabs(size.y)) / 2;
    switch (object->form) {
    case WP_TILED_RECTANGLE:
        return draw_rounded(line, size, (wp_point){0, 0}, placed);
    case WP_TILED_ELLIPSE:
        return draw_rounded(line, size, (wp_point){size.x / 2, size.y / 2}, placed);
    case WP_TILED_CAPSULE:
        return draw_rounded(line, size, (wp_point){copysign(half, size.x), copysign(half, size.y)},
                            placed);
    default:
        for (size_t i = 0; i < object->points.count; i++) {
            WP_TRY_ALLOC(
                wp_stroke_add_point(line, wp_affine_apply(placed, object->points.points[i])));
        }
        return WP_OK;
    }
}

/* Adds a closed outline. It is wound in the same direction as a stroked line, so that overlapping
 * outlines do not cancel. */
static wp_status add_area(wp_points *ring, wp_points *line)
{
    if (wp_points_equal(line->items[0], WP_LAST(line))) {
        line->count--;
    }
    double twice_area = 0;
    for (size_t i = 2; i < line->count; i++) {
        twice_area += wp_twice_area(line->items[0], line->items[i - 1], line->items[i]);
    }
    if (twice_area < 0) {
        WP_REVERSE(line);
    }
    for (size_t i = 0; i < line->count; i++) {
        WP_TRY_ALLOC(wp_stroke_add_point(ring, line->items[i]));
    }
    return WP_OK;
}

wp_status wp_tiled_draw(wp_tiled_pen *pen, const wp_tiled_object *object, const wp_affine *placed)
{
    wp_points *ring = &pen->ring;
    pen->line.count = 0;
    WP_TRY(draw_line(&pen->line, object, placed));
    if (pen->line.count < 2) {
        return WP_OK;
    }
    WP_TRY_ALLOC(ring->count == 0 || wp_stroke_add_point(ring, ring->items[0]));
    size_t first = ring->count;
    if (object->form == WP_TILED_POLYLINE) {
        WP_TRY(wp_stroke_line(ring, &pen->line, pen->line_width));
    } else {
        WP_TRY(add_area(ring, &pen->line));
    }
    WP_TRY_ALLOC(first == 0 || first == ring->count ||
                 wp_stroke_add_point(ring, ring->items[first]));
    return WP_OK;
}

wp_shape wp_tiled_pen_shape(const wp_tiled_pen *pen, wp_ring *ring)
{
    const wp_point *points = pen->ring.items;
    bool is_rect = pen->ring.count == 4;
    for (size_t i = 0; is_rect && i < 4; i++) {
        wp_point next = points[(i + 1) % 4];
        wp_point opposite = points[(i + 2) % 4];
        is_rect = (points[i].x == next.x || points[i].y == next.y) && points[i].x != opposite.x &&
                  points[i].y != opposite.y;
    }
    if (!is_rect) {
        *ring = (wp_ring){points, pen->ring.count};
        return (wp_shape){WP_SHAPE_POLYGON, .rings = ring, .ring_count = 1};
    }
    wp_box box = wp_box_of(points, 4);
    return (wp_shape){WP_SHAPE_RECT,
                      {box.low.x, box.low.y, box.high.x - box.low.x, box.high.y - box.low.y}};
}

void wp_tiled_pen_free(wp_tiled_pen *pen)
{
    WP_ARRAY_FREE(&pen->ring);
    WP_ARRAY_FREE(&pen->line);
}
