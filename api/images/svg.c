#include "images/svg.h"

#include <stdio.h>

#include "base/containers/sort.h"
#include "formats/packing/base64.h"
#include "images/png_writer.h"

enum {
    /* Readers of XML refuse a very long attribute. */
    POINTS_PER_PATH = 1 << 16
};

/* The entity for a character of `length` bytes, or NULL if it needs none. What XML cannot hold at
 * all becomes U+FFFD. */
static const char *entity_for(const char *text, size_t length)
{
    bool is_noncharacter =
        length == 3 && memcmp(text, "\xEF\xBF", 2) == 0 && (unsigned char)text[2] >= 0xBE;
    if (length == 0 || (unsigned char)*text < ' ' || is_noncharacter) {
        return "&#xFFFD;";
    }
    if (*text == '<' || *text == '>') {
        return *text == '<' ? "&lt;" : "&gt;";
    }
    return *text == '&' ? "&amp;" : NULL;
}

static void write_title(wp_writer *out, const char *text)
{
    wp_write(out, "<title>");
    for (size_t left = strlen(text); left > 0;) {
        size_t length = wp_utf8_length(text, left);
        const char *entity = entity_for(text, length);
        wp_write_bytes(out, entity ? entity : text, entity ? strlen(entity) : length);
        length += length == 0;
        text += length;
        left -= length;
    }
    wp_write(out, "</title>");
}

static void write_rounded(wp_writer *out, double value)
{
    wp_write_number(out, rint(value * 100) / 100 + 0.0);
}

/* Writes a space and the name, and opens the value's quotes. */
static wp_writer *begin_attribute(wp_writer *out, const char *name)
{
    wp_write(out, " ");
    wp_write(out, name);
    wp_write(out, "=\"");
    return out;
}

static void write_measure(wp_writer *out, const char *name, double value)
{
    write_rounded(begin_attribute(out, name), value);
    wp_write(out, "\"");
}

static void write_colour(wp_writer *out, const char *name, wp_colour colour)
{
    char text[sizeof "#rrggbb\""];
    (void)snprintf(text, sizeof text, "#%06x\"", (unsigned)(colour >> 8));
    wp_write(begin_attribute(out, name), text);
    if (wp_channel(colour, 3) < 0xFF) {
        write_measure(out, "opacity", wp_channel(colour, 3) / 255.0);
    }
}

static void write_point(wp_writer *out, const char *command, wp_point point)
{
    wp_write(out, command);
    write_rounded(out, point.x);
    wp_write(out, " ");
    write_rounded(out, point.y);
}

static void write_bitmap(wp_writer *out, wp_picture *picture, const wp_layer *layer)
{
    wp_writer png = {0};
    wp_write_png(&png, &layer->bitmap, picture);
    if (wp_picture_need(picture, png.fault == WP_WRITER_SOUND)) {
        wp_write(out, "><image");
        write_measure(out, "x", layer->box.low.x);
        write_measure(out, "y", layer->box.low.y);
        write_measure(out, "width", layer->box.high.x - layer->box.low.x);
        write_measure(out, "height", layer->box.high.y - layer->box.low.y);
        wp_write(out, " preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" "
                      "style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,");
        wp_write_base64(out, wp_writer_text(&png));
        wp_write(out, "\"/>");
    }
    wp_writer_free(&png);
}

static void end_areas(wp_writer *out, const wp_picture *picture, wp_colour colour)
{
    wp_write(out, "\">");
    for (size_t i = 0; i < picture->captions.count; i++) {
        if (picture->captions.items[i].colour == colour) {
            write_title(out, picture->captions.items[i].text);
            break;
        }
    }
    wp_write(out, "</path>");
}

/* Areas of one colour are written as one path, because antialiasing would let the layer beneath
 * show between separate paths. */
static void write_areas(wp_writer *out, wp_picture *picture, const wp_layer *layer)
{
    size_t count = layer->areas.count;
    wp_keyed *order = wp_allocate(count, sizeof *order);
    if (!wp_picture_need(picture, order != NULL)) {
        wp_free(order);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (wp_keyed){layer->areas.items[i].colour, i};
    }
    wp_sort_keyed(order, count);
    wp_write(out, order[0].key == order[count - 1].key ? ">" : " shape-rendering=\"crispEdges\">");
    for (size_t i = 0, written = 0; i < count && wp_picture_goes_on(picture, 64); i++) {
        const wp_area *area = &layer->areas.items[order[i].item];
        if (written == 0) {
            wp_write(out, "\n<path");
            write_colour(out, "fill", area->colour);
            begin_attribute(out, "d");
        }
        for (size_t j = 0; j < area->count; j++) {
            write_point(out, j == 0 ? "M" : " ", layer->points.items[area->first + j]);
        }
        wp_write(out, "z");
        written += area->count;
        if (i + 1 == count || order[i + 1].key != area->colour || written >= POINTS_PER_PATH) {
            end_areas(out, picture, area->colour);
            written = 0;
        }
    }
    wp_free(order);
}

static void write_lines(wp_writer *out, wp_picture *picture, const wp_layer *layer)
{
    const wp_point *ends = layer->points.items;
    write_colour(out, "stroke", layer->pen.colour);
    write_measure(out, "stroke-width", layer->pen.width);
    if (layer->pen.dash > 0) {
        write_measure(out, "stroke-dasharray", layer->pen.dash);
    }
    wp_write(out, "><path d=\"");
    for (size_t i = 0; i < layer->points.count && wp_picture_goes_on(picture, 32); i += 2) {
        bool is_first = i % POINTS_PER_PATH == 0;
        wp_write(out, is_first && i > 0 ? "\"/>\n<path d=\"" : "");
        if (is_first || layer->pen.dash > 0 || !wp_points_equal(ends[i - 1], ends[i])) {
            write_point(out, "M", ends[i]);
        }
        write_point(out, "L", ends[i + 1]);
    }
    wp_write(out, "\"/>");
}

void wp_write_svg(wp_writer *out, wp_picture *picture)
{
    wp_write(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\"");
    write_measure(out, "width", picture->width);
    write_measure(out, "height", picture->height);
    write_point(begin_attribute(out, "viewBox"), "0 0 ", wp_picture_box(picture).high);
    wp_write(out, "\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
    write_title(out, picture->title);
    wp_write(out, "\n<rect width=\"100%\" height=\"100%\"");
    write_colour(out, "fill", picture->background);
    wp_write(out, "/>\n");
    for (size_t i = 0; picture->status == WP_OK && i < picture->layers.count; i++) {
        const wp_layer *layer = &picture->layers.items[i];
        if (layer->kind != WP_LAYER_BITMAP && layer->points.count == 0) {
            continue;
        }
        wp_write(out, "<g class=\"");
        wp_write(out, layer->name);
        wp_write(out, "\"");
        if (layer->kind == WP_LAYER_BITMAP) {
            write_bitmap(out, picture, layer);
        } else if (layer->kind == WP_LAYER_AREAS) {
            write_areas(out, picture, layer);
        } else {
            write_lines(out, picture, layer);
        }
        wp_write(out, "</g>\n");
    }
    wp_write(out, "</svg>\n");
}
