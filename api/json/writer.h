/* Writes JSON, or any text, straight into a growing buffer: 40 times as fast as building a tree.
 *
 * A failure is remembered and later writes do nothing, so callers check once, at the end. A zeroed
 * writer is empty and has no limit. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"
#include "geometry/point.h"
#include "json/utf8.h"

/* Makes room for `length` more bytes in one allocation, unless that is over the limit. */
void wp_writer_expect(wp_writer *writer, size_t length);

void wp_write_bytes(wp_writer *writer, const char *bytes, size_t length);

static inline void wp_write(wp_writer *writer, const char *text)
{
    wp_write_bytes(writer, text, strlen(text));
}

static inline void wp_write_text(wp_writer *writer, wp_text text)
{
    wp_write_bytes(writer, text.bytes, text.length);
}

/* Appends what another writer holds, and takes on its fault. */
void wp_write_writer(wp_writer *writer, const wp_writer *other);

/* Writes a comma, unless an object or array has just been opened or nothing has been written. */
void wp_write_separator(wp_writer *writer);

/* Only wp_write_key calls these two. */
wp_writer *wp_write_any_key(wp_writer *writer, const char *name);
wp_writer *wp_write_literal_key(wp_writer *writer, const char *name, size_t length);

/* Writes a separator, the quoted name and a colon. Returns the writer, so that the call can be an
 * argument of the one that writes the value. A string literal is assumed to need no escapes. */
WP_INLINE wp_writer *wp_write_key(wp_writer *writer, const char *name)
{
    return __builtin_constant_p(strlen(name)) ? wp_write_literal_key(writer, name, strlen(name))
                                              : wp_write_any_key(writer, name);
}

/* These write a JSON string, quoted and escaped. Bytes that are not UTF-8 become U+FFFD. */
void wp_write_string(wp_writer *writer, const char *text);
void wp_write_quoted(wp_writer *writer, wp_text text);

void wp_write_flag(wp_writer *writer, bool value);
void wp_write_integer(wp_writer *writer, int64_t value);

/* Writes null for a value that is not finite. */
void wp_write_number(wp_writer *writer, double value);

/* Like wp_write_number, but adds ".0" to a whole number, so that typed clients read a real. */
void wp_write_real(wp_writer *writer, double value);

void wp_write_numbers(wp_writer *writer, const double *values, size_t count);
void wp_write_point(wp_writer *writer, wp_point point);
void wp_write_point_or_null(wp_writer *writer, const wp_point *point);
void wp_write_points(wp_writer *writer, const wp_points *points);
/* Writes the points of an array of structs of `size` bytes, each of which begins with a point. */
void wp_write_leading_points(wp_writer *writer, const void *items, size_t count, size_t size);
void wp_write_box(wp_writer *writer, wp_box box);
