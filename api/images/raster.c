/* Areas are drawn by signed-area accumulation, as font rasterisers do. Each edge adds its area's
 * colour to the pixels that it crosses, or subtracts it, weighted by how much of each pixel lies to
 * its right. A running sum along each row then gives each pixel's exact coverage by every colour.
 * Lines are drawn into a mask, by each pixel's distance from them. */
#include "images/raster.h"

#include <string.h>

enum {
    /* Lines that would cover the picture more often than this are thinned out. */
    MOST_OVERDRAW = 16,
    SPARE_INK = 1 << 20
};

/* A colour with premultiplied alpha. The opacity is from 0 to 1. */
typedef struct paint {
    float channels[4];
} paint;

typedef struct canvas {
    wp_picture *picture;
    size_t width;
    size_t height;
    wp_colour *colours;
    paint *changes; /* a row has two more than there are pixels */
    uint8_t *mask;
} canvas;

static void add_paint(paint *sum, wp_colour colour, double share)
{
    double opacity = share * wp_channel(colour, 3) / 255;
    for (int i = 0; i < 3; i++) {
        sum->channels[i] += (float)(opacity * wp_channel(colour, i));
    }
    sum->channels[3] += (float)opacity;
}

/* Where areas overlap there is more than one coat, and they are averaged. */
static void blend(wp_colour *pixel, const paint *coat)
{
    double opacity = coat->channels[3];
    if (opacity < 1e-3) {
        return;
    }
    double share = opacity > 1 ? 1 / opacity : 1;
    wp_colour result = 0;
    for (int i = 0; i < 3; i++) {
        double value = coat->channels[i] * share + wp_channel(*pixel, i) * (1 - opacity * share);
        result = result << 8 | (wp_colour)wp_clamp(value + 0.5, 0, 255);
    }
    *pixel = result << 8 | 0xFF;
}

/* The two cells of a bitmap that a pixel may overlap, along one axis. */
typedef struct overlap {
    size_t cells[2];
    double shares[2];
} overlap;

static overlap overlap_at(size_t pixel, double low, double high, int32_t count)
{
    double size = (high - low) / count;
    double first = wp_clamp(floor(((double)pixel - low) / size), 0, count - 1);
    overlap found = {{(size_t)first, (size_t)wp_min(first + 1, count - 1)}};
    for (int i = 0; i < 2 && first + i < count; i++) {
        double start = low + (first + i) * size;
        found.shares[i] =
            wp_max(wp_min(start + size, (double)pixel + 1) - wp_max(start, (double)pixel), 0);
    }
    return found;
}

static void draw_bitmap(canvas *c, const wp_layer *layer)
{
    const wp_bitmap *bitmap = &layer->bitmap;
    for (size_t y = 0; y < c->height && wp_picture_goes_on(c->picture, c->width); y++) {
        overlap rows = overlap_at(y, layer->box.low.y, layer->box.high.y, bitmap->height);
        for (size_t x = 0; x < c->width; x++) {
            overlap columns = overlap_at(x, layer->box.low.x, layer->box.high.x, bitmap->width);
            paint coat = {{0}};
            for (int i = 0; i < 4; i++) {
                double share = rows.shares[i / 2] * columns.shares[i % 2];
                if (share > 0) {
                    add_paint(&coat,
                              bitmap->colours[rows.cells[i / 2] * (size_t)bitmap->width +
                                              columns.cells[i % 2]],
                              share);
                }
            }
            blend(&c->colours[y * c->width + x], &coat);
        }
    }
}

/* Adds the part of an edge that lies within one row. `height` is the signed share of the row that
 * it spans. */
static void add_stretch(paint *row, double left, double right, double height, wp_colour colour)
{
    size_t last = (size_t)right;
    for (size_t x = (size_t)left; x <= last; x++) {
        double from = wp_max(left, (double)x);
        double to = wp_min(right, (double)x + 1);
        double part = right > left ? height * (to - from) / (right - left) : height;
        double beyond = (from + to) / 2 - (double)x;
        add_paint(&row[x], colour, part * (1 - beyond));
        add_paint(&row[x + 1], colour, part * beyond);
    }
}

static void add_side(canvas *c, wp_point from, wp_point to, wp_colour colour)
{
    wp_point top = from.y < to.y ? from : to;
    wp_point bottom = from.y < to.y ? to : from;
    for (size_t y = (size_t)top.y; top.y < bottom.y && (double)y < bottom.y; y++) {
        double upper = wp_max(top.y, (double)y);
        double lower = wp_min(bottom.y, (double)y + 1);
        double a = wp_between(top, bottom, (upper - top.y) / (bottom.y - top.y)).x;
        double b = wp_between(top, bottom, (lower - top.y) / (bottom.y - top.y)).x;
        add_stretch(c->changes + y * (c->width + 2), wp_clamp(wp_min(a, b), 0, (double)c->width),
                    wp_clamp(wp_max(a, b), 0, (double)c->width),
                    from.y < to.y ? upper - lower : lower - upper, colour);
    }
    wp_picture_goes_on(c->picture, 1 + (size_t)wp_distance(from, to));
}

static void draw_areas(canvas *c, const wp_layer *layer)
{
    c->changes =
        c->changes ? c->changes : wp_allocate_zeroed(c->height * (c->width + 2), sizeof(paint));
    for (size_t i = 0; wp_picture_need(c->picture, c->changes != NULL) && i < layer->areas.count;
         i++) {
        const wp_area *area = &layer->areas.items[i];
        const wp_point *points = layer->points.items + area->first;
        for (size_t j = 0; j < area->count; j++) {
            add_side(c, points[j], points[(j + 1) % area->count], area->colour);
        }
    }
    for (size_t y = 0; c->changes && y < c->height && wp_picture_goes_on(c->picture, c->width);
         y++) {
        paint *row = c->changes + y * (c->width + 2);
        paint coat = {{0}};
        for (size_t x = 0; x < c->width; x++) {
            for (int i = 0; i < 4; i++) {
                coat.channels[i] += row[x].channels[i];
            }
            blend(&c->colours[y * c->width + x], &coat);
        }
        memset(row, 0, (c->width + 2) * sizeof *row);
    }
}

static void mask_line(canvas *c, wp_point a, wp_point b, double width)
{
    double reach = width / 2 + 0.5;
    size_t end_y = (size_t)wp_clamp(wp_max(a.y, b.y) + reach + 1, 0, (double)c->height);
    for (size_t y = (size_t)wp_max(wp_min(a.y, b.y) - reach, 0); y < end_y; y++) {
        /* Only the part of the line that is within reach of the row matters. */
        double middle = (double)y + 0.5;
        double one = a.y == b.y
                         ? a.x
                         : wp_between(a, b, wp_clamp((middle - reach - a.y) / (b.y - a.y), 0, 1)).x;
        double other =
            a.y == b.y ? b.x
                       : wp_between(a, b, wp_clamp((middle + reach - a.y) / (b.y - a.y), 0, 1)).x;
        size_t end_x = (size_t)wp_clamp(wp_max(one, other) + reach + 1, 0, (double)c->width);
        for (size_t x = (size_t)wp_max(wp_min(one, other) - reach, 0); x < end_x; x++) {
            wp_point centre = {(double)x + 0.5, middle};
            double distance = wp_distance(centre, wp_between(a, b, wp_nearest_share(a, b, centre)));
            uint8_t *cover = &c->mask[y * c->width + x];
            *cover = (uint8_t)wp_max(*cover, 255 * wp_min(reach - distance, 1));
        }
    }
}

static double ink_of(const wp_layer *layer, size_t line)
{
    const wp_point *ends = layer->points.items + 2 * line;
    return (wp_distance(ends[0], ends[1]) + layer->pen.width) * (layer->pen.width + 2);
}

static void mask_lines(canvas *c, const wp_layer *layer)
{
    size_t count = layer->points.count / 2;
    double ink = 0;
    for (size_t i = 0; i < count; i++) {
        ink += ink_of(layer, i);
    }
    /* Each line adds a dot's worth to the allowance, so that dots are never left out. */
    double allowed = (double)(MOST_OVERDRAW * c->width * c->height + SPARE_INK) +
                     (double)count * (layer->pen.width + 2) * (layer->pen.width + 2);
    size_t stride = 1 + (size_t)(ink / allowed);
    for (size_t i = 0; i < count && wp_picture_goes_on(c->picture, (size_t)ink_of(layer, i));
         i += stride) {
        wp_point a = layer->points.items[2 * i];
        wp_point b = layer->points.items[2 * i + 1];
        double length = wp_distance(a, b);
        double dash = layer->pen.dash > 0 && length > 0 ? layer->pen.dash / length : 1;
        for (int nth = 0; 2 * nth * dash < 1; nth++) {
            mask_line(c, wp_between(a, b, 2 * nth * dash),
                      wp_between(a, b, wp_min((2 * nth + 1) * dash, 1)), layer->pen.width);
        }
    }
}

static void draw_lines(canvas *c, const wp_layer *layer)
{
    mask_lines(c, layer);
    for (size_t y = 0; y < c->height && wp_picture_goes_on(c->picture, c->width / 4); y++) {
        for (size_t i = y * c->width; i < (y + 1) * c->width; i++) {
            if (c->mask[i] > 0) {
                paint coat = {{0}};
                add_paint(&coat, layer->pen.colour, c->mask[i] / 255.0);
                blend(&c->colours[i], &coat);
                c->mask[i] = 0;
            }
        }
    }
}

wp_bitmap wp_rasterise_picture(wp_picture *picture)
{
    canvas c = {picture, (size_t)picture->width, (size_t)picture->height};
    c.colours = wp_allocate(c.width * c.height, sizeof *c.colours);
    c.mask = wp_allocate_zeroed(c.width, c.height);
    bool has_memory = wp_picture_need(picture, c.colours && c.mask);
    for (size_t i = 0; has_memory && i < c.width * c.height; i++) {
        c.colours[i] = picture->background;
    }
    for (size_t i = 0; has_memory && picture->status == WP_OK && i < picture->layers.count; i++) {
        const wp_layer *layer = &picture->layers.items[i];
        if (layer->kind == WP_LAYER_BITMAP) {
            draw_bitmap(&c, layer);
        } else if (layer->points.count > 0 && layer->kind == WP_LAYER_AREAS) {
            draw_areas(&c, layer);
        } else if (layer->points.count > 0) {
            draw_lines(&c, layer);
        }
    }
    wp_free(c.changes);
    wp_free(c.mask);
    return (wp_bitmap){picture->width, picture->height, c.colours};
}
