/* Moving AI benchmark maps: "type octile", "height H", "width W", "map", then the rows. */
#include <ctype.h>
#include <strings.h>

#include "formats/reading/grid_reader.h"

/* If the line starts with `word`, sets `rest` to what follows the word. */
static bool starts_with(wp_text line, const char *word, wp_text *rest)
{
    size_t length = strlen(word);
    line = wp_trim_start(line);
    if (line.length < length || strncasecmp(line.bytes, word, length) != 0 ||
        (line.length > length && !isblank((unsigned char)line.bytes[length]))) {
        return false;
    }
    *rest = wp_trim_start((wp_text){line.bytes + length, line.length - length});
    return true;
}

static bool recognises(const wp_sample *sample)
{
    wp_text content = sample->content;
    wp_text rest;
    return starts_with(content, "type", &rest) || starts_with(content, "height", &rest) ||
           starts_with(content, "width", &rest);
}

static bool read_size(wp_text text, size_t *size)
{
    *size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!isdigit((unsigned char)text.bytes[i]) || i == 15) {
            return false;
        }
        *size = *size * 10 + (size_t)(text.bytes[i] - '0');
    }
    return text.length > 0;
}

static bool read_header(wp_line_cursor *lines, size_t *width, size_t *height, wp_problem *problem)
{
    *width = *height = SIZE_MAX;
    while (wp_next_line(lines)) {
        wp_text line = wp_trim_end(lines->line);
        wp_text rest;
        if (starts_with(line, "map", &rest)) {
            return (*width != SIZE_MAX && *height != SIZE_MAX) ||
                   wp_fail(problem, WP_INVALID_MAP, "expected a \"%s\" line before \"map\"",
                           *width == SIZE_MAX ? "width" : "height");
        }
        bool is_known = line.length == 0 || starts_with(line, "type", &rest) ||
                        (starts_with(line, "width", &rest) && read_size(rest, width)) ||
                        (starts_with(line, "height", &rest) && read_size(rest, height));
        if (!is_known) {
            return wp_fail(problem, WP_INVALID_MAP,
                           "expected \"type octile\", \"height N\", \"width N\" or \"map\", "
                           "found \"%.*s\"",
                           wp_shown_length(line), line.bytes);
        }
    }
    return wp_fail(problem, WP_INVALID_MAP, "the file ends before its \"map\" line");
}

static bool read_lines(wp_import *import, wp_line_cursor *lines)
{
    size_t width = 0;
    size_t height = 0;
    wp_grid_reader reader;
    if (!read_header(lines, &width, &height, import->problem) ||
        !wp_grid_reader_start(&reader, import, width, height, "GS", "@OTW")) {
        return false;
    }
    size_t row_count = 0;
    while (wp_next_line(lines)) {
        wp_text row = wp_trim_end(lines->line);
        if (row.length == 0) {
            continue;
        }
        if (++row_count > height) {
            return wp_fail(import->problem, WP_INVALID_MAP,
                           "found more rows than the %zu that \"height\" gives", height);
        }
        if (!wp_grid_reader_add_row(&reader, row)) {
            return false;
        }
    }
    return row_count == height ||
           wp_fail(import->problem, WP_INVALID_MAP,
                   "the file ends after %zu rows, but \"height\" gives %zu", row_count, height);
}

static bool read_map(wp_import *import)
{
    wp_line_cursor lines = {.rest = import->content};
    return wp_check_line_breaks(import) &&
           (read_lines(import, &lines) || wp_fail_on_line(import->problem, lines.number));
}

const wp_format wp_movingai_format = {
    .name = "movingai",
    .extensions = ".map",
    .recognises = recognises,
    .read = read_map,
};
