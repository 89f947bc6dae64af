#include "images/picture.h"

#include "base/assert.h"

enum {
    WORK_BETWEEN_CHECKS = 1 << 14
};

bool wp_picture_check(wp_picture *picture, wp_status status)
{
    picture->status = picture->status == WP_OK ? status : picture->status;
    return picture->status == WP_OK;
}

bool wp_picture_goes_on(wp_picture *picture, size_t work)
{
    picture->unchecked_work += work;
    if (picture->unchecked_work < WORK_BETWEEN_CHECKS) {
        return picture->status == WP_OK;
    }
    picture->unchecked_work = 0;
    return wp_picture_check(picture, wp_cancel_poll(picture->cancel));
}

static bool begin(wp_picture *picture, wp_layer layer)
{
    return picture->status == WP_OK && wp_picture_need(picture, WP_PUSH(&picture->layers, layer));
}

wp_colour *wp_begin_bitmap(wp_picture *picture, const char *name, int32_t width, int32_t height,
                           wp_box box)
{
    if (!begin(picture, (wp_layer){WP_LAYER_BITMAP, name, .bitmap = {width, height}, .box = box})) {
        return NULL;
    }
    wp_colour *colours = wp_allocate_zeroed((size_t)width * (size_t)height, sizeof *colours);
    wp_picture_need(picture, colours != NULL);
    return WP_LAST(&picture->layers).bitmap.colours = colours;
}

void wp_begin_areas(wp_picture *picture, const char *name)
{
    begin(picture, (wp_layer){WP_LAYER_AREAS, name});
}

void wp_begin_lines(wp_picture *picture, const char *name, wp_pen pen)
{
    begin(picture, (wp_layer){WP_LAYER_LINES, name, .pen = pen});
}

/* The signed distance of a point from one side of a box, positive on the inside. */
static double depth_in(const wp_box *box, int side, wp_point point)
{
    if (side < 2) {
        return side == 0 ? point.x - box->low.x : box->high.x - point.x;
    }
    return side == 2 ? point.y - box->low.y : box->high.y - point.y;
}

static wp_point clamp_to(const wp_box *box, wp_point point)
{
    return (wp_point){wp_clamp(point.x, box->low.x, box->high.x),
                      wp_clamp(point.y, box->low.y, box->high.y)};
}

/* Sutherland-Hodgman clipping (1974). */
bool wp_cut_to_box(wp_picture *picture, const wp_point *points, size_t count, wp_box box,
                   wp_points *inside)
{
    for (int side = 0; side < 4; side++) {
        wp_points *kept = side % 2 == 0 ? &picture->scratch[0] : inside;
        kept->count = 0;
        if (!wp_picture_need(picture, WP_RESERVE(kept, 2 * count))) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            wp_point next = points[i + 1 < count ? i + 1 : 0];
            double here = depth_in(&box, side, points[i]);
            double there = depth_in(&box, side, next);
            if (here >= 0) {
                kept->items[kept->count++] = points[i];
            }
            if ((here < 0 && there > 0) || (here > 0 && there < 0)) {
                kept->items[kept->count++] = wp_between(points[i], next, here / (here - there));
            }
        }
        points = kept->items;
        count = kept->count;
    }
    for (size_t i = 0; i < count; i++) {
        inside->items[i] = clamp_to(&box, points[i]);
    }
    return count >= 3;
}

void wp_add_area(wp_picture *picture, const wp_point *points, size_t count, wp_colour colour)
{
    wp_points *inside = &picture->scratch[1];
    if (!wp_picture_goes_on(picture, 4 * count) || colour == WP_CLEAR ||
        !wp_cut_to_box(picture, points, count, wp_picture_box(picture), inside)) {
        return;
    }
    double twice_area = 0;
    for (size_t i = 2; i < inside->count; i++) {
        twice_area += wp_twice_area(inside->items[0], inside->items[i - 1], inside->items[i]);
    }
    wp_layer *layer = &WP_LAST(&picture->layers);
    WP_ASSERT(layer->kind == WP_LAYER_AREAS);
    wp_area area = {colour, (uint32_t)inside->count, layer->points.count};
    if (wp_picture_need(picture, WP_RESERVE(&layer->points, inside->count) &&
                                     WP_PUSH(&layer->areas, area))) {
        for (size_t i = 0; i < inside->count; i++) {
            layer->points.items[layer->points.count++] =
                inside->items[twice_area > 0 ? i : inside->count - 1 - i];
        }
    }
}

void wp_add_line(wp_picture *picture, wp_point from, wp_point to)
{
    if (!wp_picture_goes_on(picture, 4) || !isfinite(from.x - to.x) || !isfinite(from.y - to.y)) {
        return;
    }
    wp_layer *layer = &WP_LAST(&picture->layers);
    WP_ASSERT(layer->kind == WP_LAYER_LINES);
    double margin = layer->pen.width;
    wp_box box = {{-margin, -margin}, {picture->width + margin, picture->height + margin}};
    for (int side = 0; side < 4; side++) {
        double first = depth_in(&box, side, from);
        double last = depth_in(&box, side, to);
        if (first < 0 && last < 0) {
            return;
        }
        if (first < 0) {
            from = wp_between(to, from, last / (last - first));
        } else if (last < 0) {
            to = wp_between(from, to, first / (first - last));
        }
    }
    if (wp_picture_need(picture, WP_RESERVE(&layer->points, 2))) {
        layer->points.items[layer->points.count++] = clamp_to(&box, from);
        layer->points.items[layer->points.count++] = clamp_to(&box, to);
    }
}

void wp_picture_free(wp_picture *picture)
{
    for (size_t i = 0; i < picture->layers.count; i++) {
        WP_ARRAY_FREE(&picture->layers.items[i].points);
        WP_ARRAY_FREE(&picture->layers.items[i].areas);
        wp_free(picture->layers.items[i].bitmap.colours);
    }
    WP_ARRAY_FREE(&picture->layers);
    WP_ARRAY_FREE(&picture->captions);
    WP_ARRAY_FREE(&picture->scratch[0]);
    WP_ARRAY_FREE(&picture->scratch[1]);
}
