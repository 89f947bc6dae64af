/* Netpbm: "Pn width height", then but for bitmaps the greatest value, then the samples.
 *
 * P1, P2 and P3 are a bitmap, greys and colours in decimal; P4, P5 and P6 the same in bytes. In a
 * bitmap 1 is black. */
#include <ctype.h>

#include "formats/reading/encoding.h"
#include "formats/reading/pixels.h"

typedef struct reader {
    wp_problem *problem;
    wp_text rest;
    bool is_plain;
    bool is_bitmap;
    size_t channel_count;
    size_t width;
    size_t height;
    size_t max_value; /* the greatest value of a sample */
} reader;

/* Skips white space and comments. */
static wp_text skip_gaps(wp_text text)
{
    while (wp_starts_with(text = wp_trim_start(text), "#")) {
        wp_line_cursor lines = {.rest = text};
        wp_next_line(&lines);
        text = lines.rest;
    }
    return text;
}

static bool has_magic(wp_text text)
{
    return text.length > 2 && text.bytes[0] == 'P' && text.bytes[1] >= '1' && text.bytes[1] <= '6';
}

static bool recognises(const wp_sample *sample)
{
    wp_text text = wp_trim_start(sample->content);
    wp_text rest = has_magic(text) ? skip_gaps(wp_text_after(text, 2)) : (wp_text){0};
    return rest.length > 0 && rest.length < text.length - 2 && isdigit((unsigned char)*rest.bytes);
}

/* A bitmap's digits need nothing between them. */
static bool read_decimal(reader *r, const char *what, size_t most_digits, size_t *number)
{
    wp_text text = skip_gaps(r->rest);
    size_t length = 0;
    for (*number = 0;
         length < text.length && length < most_digits && isdigit((unsigned char)text.bytes[length]);
         length++) {
        *number = *number * 10 + (size_t)(text.bytes[length] - '0');
    }
    r->rest = wp_text_after(text, length);
    if (text.length == 0) {
        return wp_fail(r->problem, WP_INVALID_MAP, "expected %s, but the file ends", what);
    }
    return length > 0 || wp_fail(r->problem, WP_INVALID_MAP, "expected %s, found \"%.*s\"", what,
                                 text.length < 10 ? (int)text.length : 10, text.bytes);
}

static bool read_header(reader *r)
{
    if (!has_magic(r->rest)) {
        return wp_fail(r->problem, WP_INVALID_MAP, "expected one of P1 to P6 at the start");
    }
    int kind = r->rest.bytes[1] - '1';
    r->is_plain = kind < 3;
    r->is_bitmap = kind % 3 == 0;
    r->channel_count = kind % 3 == 2 ? 3 : 1;
    r->max_value = 1;
    r->rest = wp_text_after(r->rest, 2);
    return read_decimal(r, "the width", 15, &r->width) &&
           read_decimal(r, "the height", 15, &r->height) &&
           (r->is_bitmap || read_decimal(r, "the greatest value", 15, &r->max_value)) &&
           ((r->max_value >= 1 && r->max_value <= UINT16_MAX) ||
            wp_fail(r->problem, WP_INVALID_MAP,
                    "expected a greatest value from 1 to 65535, found %zu", r->max_value));
}

static size_t row_bytes(const reader *r)
{
    return r->is_bitmap ? (r->width + 7) / 8
                        : r->width * r->channel_count * (r->max_value > UINT8_MAX ? 2 : 1);
}

/* Exactly one white space character ends the header, since the next byte may be a pixel that looks
 * like white space. A CRLF there can be recognised only by the file's length. */
static bool find_bytes(reader *r)
{
    size_t size = row_bytes(r) * r->height;
    size_t gap = 0;
    bool is_comment = wp_starts_with(r->rest, "#");
    while (is_comment && gap < r->rest.length && !strchr("\r\n", r->rest.bytes[gap])) {
        gap++;
    }
    wp_text end = wp_text_after(r->rest, gap);
    if (wp_starts_with(end, "\r\n") && end.length == size + 2) {
        gap += 2;
    } else if (end.length > 0) {
        gap++;
    }
    r->rest = wp_text_after(r->rest, gap);
    return r->rest.length >= size ||
           wp_fail(r->problem, WP_INVALID_MAP,
                   "the image is cut short: it has %zu bytes of pixels, expected %zu",
                   r->rest.length, size);
}

/* Sample `index` of the row that starts `rest`. */
static size_t stored_sample(const reader *r, size_t index)
{
    const unsigned char *row = (const unsigned char *)r->rest.bytes;
    if (r->is_bitmap) {
        return (size_t)row[index / 8] >> (7 - index % 8) & 1;
    }
    return r->max_value > UINT8_MAX ? (size_t)row[2 * index] << 8 | row[2 * index + 1] : row[index];
}

static bool read_level(reader *r, size_t index, uint8_t *level)
{
    size_t value = r->is_plain ? 0 : stored_sample(r, index);
    if (r->is_plain && !read_decimal(r, "a pixel's value", r->is_bitmap ? 1 : 15, &value)) {
        return false;
    }
    if (value > r->max_value) {
        return wp_fail(r->problem, WP_INVALID_MAP,
                       "expected a pixel's value from 0 to %zu, found %zu", r->max_value, value);
    }
    value = r->is_bitmap ? 1 - value : value;
    *level = (uint8_t)(r->max_value == UINT8_MAX
                           ? value
                           : (value * UINT8_MAX + r->max_value / 2) / r->max_value);
    return true;
}

static bool read_row(reader *r, wp_pixel *row)
{
    size_t last = r->channel_count - 1;
    for (size_t x = 0; x < r->width; x++) {
        uint8_t levels[3] = {0};
        for (size_t channel = 0; channel <= last; channel++) {
            if (!read_level(r, x * r->channel_count + channel, &levels[channel])) {
                return false;
            }
        }
        row[x] = (wp_pixel){levels[0], levels[last / 2], levels[last], UINT8_MAX};
    }
    r->rest = wp_text_after(r->rest, r->is_plain ? 0 : row_bytes(r));
    return true;
}

static bool check_end(wp_import *import, reader *r)
{
    r->rest = skip_gaps(r->rest);
    if (r->rest.length > 0 && r->is_plain && isdigit((unsigned char)r->rest.bytes[0])) {
        return wp_fail(r->problem, WP_INVALID_MAP, "found more than the %zu x %zu pixels announced",
                       r->width, r->height);
    }
    if (r->rest.length > 0) {
        wp_import_warn(import, "%zu bytes after the first image were not read", r->rest.length);
    }
    return true;
}

static bool read_image(wp_import *import, reader *r)
{
    wp_pixels image;
    if (!read_header(r) || !wp_pixels_start(&image, import, r->width, r->height) ||
        !(r->is_plain || find_bytes(r))) {
        return false;
    }
    wp_pixel *row = wp_arena_allocate(&import->scratch, r->width, sizeof *row);
    if (!row) {
        return wp_check(r->problem, WP_NO_MEMORY);
    }
    for (size_t y = 0; y < r->height; y++) {
        if (!read_row(r, row)) {
            return false;
        }
        wp_pixels_set(&image, row, 0, 1, y);
    }
    return wp_pixels_finish(&image) && check_end(import, r);
}

static bool read_pnm(wp_import *import)
{
    if (!wp_decode_text(&import->content, &import->scratch, import->problem)) {
        return false;
    }
    reader r = {import->problem, wp_trim_start(import->content)};
    if (read_image(import, &r)) {
        return true;
    }
    if (r.is_plain && import->problem->code == WP_INVALID_MAP && import->problem->line == 0) {
        size_t length = (size_t)(r.rest.bytes - import->content.bytes) + (r.rest.length > 0);
        wp_line_cursor lines = {.rest = {import->content.bytes, length}};
        while (wp_next_line(&lines)) {
        }
        wp_fail_on_line(import->problem, lines.number);
    }
    return false;
}

const wp_format wp_pnm_format = {
    .name = "pnm",
    .extensions = ".pbm .pgm .ppm .pnm",
    .syntax = WP_SYNTAX_BINARY,
    .options = "threshold invert",
    .has_companions = true,
    .is_general = true,
    .recognises = recognises,
    .read = read_pnm,
};
