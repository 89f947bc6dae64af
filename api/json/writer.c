#include "json/writer.h"

#include <math.h>

#include "base/meter.h"
#include "json/number.h"

static bool grow(wp_writer *writer, size_t needed)
{
    enum {
        LEAST_BYTES = 256
    };
    size_t wanted = 2 * writer->bytes.capacity + LEAST_BYTES;
    if (writer->limit_bytes > 0 && writer->limit_bytes < wanted) {
        wanted = writer->limit_bytes;
    }
    wanted = wanted < needed ? needed : wanted;
    size_t growth = wanted - writer->bytes.capacity;
    if (!wp_meter_take(writer->meter, writer->metered_bytes, growth)) {
        return false;
    }
    writer->metered_bytes += growth;
    char *bytes = wp_reallocate(writer->bytes.items, wanted, 1);
    if (bytes) {
        writer->bytes.items = bytes;
        writer->bytes.capacity = wanted;
    }
    return bytes != NULL;
}

/* Returns room for `length` more bytes, or NULL if the writer has a fault. */
static inline char *reserve(wp_writer *writer, size_t length)
{
    size_t needed = writer->bytes.count + length;
    bool has_room = writer->bytes.items && needed <= writer->bytes.capacity;
    if (writer->fault == WP_WRITER_SOUND && !has_room && !grow(writer, needed)) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    return writer->fault == WP_WRITER_SOUND ? writer->bytes.items + writer->bytes.count : NULL;
}

/* Keeps what was printed into the reserved room, up to `end`. */
static void commit(wp_writer *writer, const char *end)
{
    writer->bytes.count = (size_t)(end - writer->bytes.items);
    if (writer->limit_bytes > 0 && writer->bytes.count > writer->limit_bytes) {
        writer->fault = WP_WRITER_OVER_LIMIT;
    }
}

void wp_writer_expect(wp_writer *writer, size_t length)
{
    bool is_over_limit = writer->limit_bytes > 0 && length > writer->limit_bytes;
    reserve(writer, is_over_limit ? 0 : length);
}

void wp_write_bytes(wp_writer *writer, const char *bytes, size_t length)
{
    char *out = length > 0 ? reserve(writer, length) : NULL;
    if (out) {
        memcpy(out, bytes, length);
        commit(writer, out + length);
    }
}

void wp_write_writer(wp_writer *writer, const wp_writer *other)
{
    if (other->fault != WP_WRITER_SOUND) {
        writer->fault = other->fault;
    }
    wp_write_text(writer, wp_writer_text(other));
}

static bool needs_separator(const wp_writer *writer)
{
    return writer->bytes.count > 0 && WP_LAST(&writer->bytes) != '{' &&
           WP_LAST(&writer->bytes) != '[';
}

void wp_write_separator(wp_writer *writer)
{
    if (needs_separator(writer)) {
        wp_write(writer, ",");
    }
}

wp_writer *wp_write_literal_key(wp_writer *writer, const char *name, size_t length)
{
    char *out = reserve(writer, length + strlen(",\"\":"));
    if (out) {
        *out = ','; /* The quote overwrites this if no separator is needed. */
        out += needs_separator(writer);
        *out++ = '"';
        out = mempcpy(out, name, length);
        commit(writer, mempcpy(out, "\":", 2));
    }
    return writer;
}

wp_writer *wp_write_any_key(wp_writer *writer, const char *name)
{
    wp_write_separator(writer);
    wp_write_string(writer, name);
    wp_write(writer, ":");
    return writer;
}

void wp_write_string(wp_writer *writer, const char *text)
{
    wp_write_quoted(writer, wp_text_of(text));
}

static char *print_escape(char *out, unsigned char byte)
{
    static const char hex[] = "0123456789abcdef";
    *out++ = '\\';
    if (byte == '"' || byte == '\\') {
        *out++ = (char)byte;
        return out;
    }
    unsigned code = byte < 0x80 ? byte : 0xFFFD;
    *out++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4) {
        *out++ = hex[code >> shift & 15];
    }
    return out;
}

void wp_write_quoted(wp_writer *writer, wp_text text)
{
    char *out = reserve(writer, text.length * strlen("\\u0000") + 2);
    if (!out) {
        return;
    }
    *out++ = '"';
    for (size_t i = 0; i < text.length;) {
        unsigned char byte = (unsigned char)text.bytes[i];
        size_t length = byte < 0x80 ? 1 : wp_utf8_length(text.bytes + i, text.length - i);
        if (length == 0 || byte < ' ' || byte == 0x7F || byte == '"' || byte == '\\') {
            out = print_escape(out, byte);
            i++;
            continue;
        }
        while (length-- > 0) {
            *out++ = text.bytes[i++];
        }
    }
    *out++ = '"';
    commit(writer, out);
}

void wp_write_flag(wp_writer *writer, bool value)
{
    wp_write(writer, value ? "true" : "false");
}

void wp_write_integer(wp_writer *writer, int64_t value)
{
    char *out = reserve(writer, WP_NUMBER_BYTES);
    if (out) {
        commit(writer, wp_print_integer(out, value));
    }
}

void wp_write_number(wp_writer *writer, double value)
{
    char *out = reserve(writer, WP_NUMBER_BYTES);
    if (!isfinite(value)) {
        wp_write(writer, "null");
    } else if (out) {
        commit(writer, wp_print_number(out, value));
    }
}

void wp_write_real(wp_writer *writer, double value)
{
    wp_write_number(writer, value);
    if (fabs(value) < 0x1p53 && value == (double)(int64_t)value) {
        wp_write(writer, ".0");
    }
}

enum {
    POINT_BYTES = 2 * WP_NUMBER_BYTES + 4,
    POINTS_AT_ONCE = 16
};

WP_INLINE char *print_point(char *out, wp_point point)
{
    *out++ = '[';
    out = wp_print_number(out, point.x);
    *out++ = ',';
    out = wp_print_number(out, point.y);
    *out++ = ']';
    return out;
}

void wp_write_point(wp_writer *writer, wp_point point)
{
    char *out = reserve(writer, POINT_BYTES);
    if (out) {
        commit(writer, print_point(out, point));
    }
}

void wp_write_points(wp_writer *writer, const wp_points *points)
{
    wp_write_leading_points(writer, points->items, points->count, sizeof(wp_point));
}

void wp_write_leading_points(wp_writer *writer, const void *items, size_t count, size_t size)
{
    wp_write(writer, "[");
    for (size_t i = 0; i < count;) {
        size_t end = i + POINTS_AT_ONCE < count ? i + POINTS_AT_ONCE : count;
        char *out = reserve(writer, (end - i) * POINT_BYTES);
        if (!out) {
            return;
        }
        for (; i < end; i++) {
            *out = ','; /* The first point overwrites this. */
            const void *item = (const char *)items + i * size;
            out = print_point(out + (i > 0), *(const wp_point *)item);
        }
        commit(writer, out);
    }
    wp_write(writer, "]");
}

void wp_write_point_or_null(wp_writer *writer, const wp_point *point)
{
    if (point) {
        wp_write_point(writer, *point);
    } else {
        wp_write(writer, "null");
    }
}

void wp_write_numbers(wp_writer *writer, const double *values, size_t count)
{
    wp_write(writer, "[");
    for (size_t i = 0; i < count; i++) {
        wp_write_separator(writer);
        wp_write_number(writer, values[i]);
    }
    wp_write(writer, "]");
}

void wp_write_box(wp_writer *writer, wp_box box)
{
    wp_write_numbers(writer, (double[]){box.low.x, box.low.y, box.high.x, box.high.y}, 4);
}
