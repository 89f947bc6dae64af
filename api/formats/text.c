/* Plain text: a line for each row and a character for each cell. Empty lines are skipped, and so
 * is a title.
 *
 * A space is open ground, yet editors also leave spaces at the ends of lines by accident. They
 * count as cells if they square off rows that would be ragged without them, or if the map has a
 * space anywhere else, a row of them between others included. */
#include <ctype.h>

#include "formats/reading/grid_reader.h"

enum {
    MOST_TITLE_LINES = 10
};

/* The size of the grid under one of the two readings: with spaces at line ends, or without them. */
typedef struct shape {
    size_t width; /* of the first row */
    size_t height;
    bool is_ragged;
} shape;

static void measure(shape *rows, wp_text row)
{
    size_t width = wp_count_characters(row);
    if (width > 0) {
        rows->width = rows->height++ == 0 ? width : rows->width;
        rows->is_ragged |= width != rows->width;
    }
}

/* Returns whether the ends of lines are to be trimmed. */
static bool choose_reading(wp_import *import, wp_line_cursor body, shape *chosen)
{
    shape whole = {0};
    shape trimmed = {0};
    bool uses_spaces = false;
    bool has_gap = false;
    for (wp_line_cursor lines = body; wp_next_line(&lines);) {
        wp_text row = wp_trim_end(lines.line);
        measure(&whole, lines.line);
        measure(&trimmed, row);
        uses_spaces |= memchr(row.bytes, ' ', row.length) || (row.length > 0 && has_gap);
        has_gap =
            row.length == 0 && trimmed.height > 0 && (has_gap || lines.line.length == whole.width);
    }
    bool trims = whole.is_ragged == trimmed.is_ragged ? !uses_spaces : whole.is_ragged;
    if (trims && !whole.is_ragged &&
        (whole.width != trimmed.width || whole.height != trimmed.height)) {
        wp_import_warn(import, "the spaces at the ends of the lines were not taken as cells; write "
                               "\".\" for open ground");
    }
    *chosen = trims ? trimmed : whole;
    return trims;
}

typedef enum line_kind {
    DRAWN,    /* at least half its characters are terrains */
    UNPRICED, /* fewer are, but it may be a row of terrains that lack a price */
    WORDED    /* it has three different letters that are not terrains */
} line_kind;

static line_kind classify_line(wp_text line, json_t *costs)
{
    size_t priced_count = 0;
    size_t other_count = 0;
    uint32_t letters = 0;
    while (line.length > 0) {
        wp_text character = wp_first_character(line);
        line = wp_text_after(line, character.length);
        unsigned char first = (unsigned char)character.bytes[0];
        char name[WP_CHARACTER_BYTES];
        if (first == '.' || first == '#' || wp_spell_character(character, costs, name)) {
            priced_count++;
        } else if (!isblank(first)) {
            other_count++;
            letters |= isalpha(first) ? 1U << (tolower(first) - 'a') : 0;
        }
    }
    if (other_count <= priced_count) {
        return DRAWN;
    }
    return __builtin_popcount(letters) >= 3 ? WORDED : UNPRICED;
}

/* Returns the lines below any title. A title is made of lines that would be refused as rows, and
 * that either are words or differ in length from the first row. */
static wp_line_cursor skip_title(wp_import *import)
{
    wp_line_cursor all = {.rest = import->content};
    wp_line_cursor body = all;
    size_t widths[MOST_TITLE_LINES]; /* of its lines that are not words */
    size_t count = 0;
    for (wp_line_cursor lines = all; count < MOST_TITLE_LINES && wp_next_line(&lines);) {
        wp_text line = wp_trim_end(lines.line);
        line_kind kind = classify_line(line, import->options->movement.costs.json);
        if (kind != DRAWN) {
            widths[count++] = kind == WORDED ? 0 : wp_count_characters(line);
            body = lines;
        } else if (line.length > 0) {
            bool is_title = count > 0;
            while (count > 0) {
                is_title &= widths[--count] != wp_count_characters(line);
            }
            if (is_title) {
                wp_import_warn(import, "the text down to line %zu was taken as a title",
                               body.number);
            }
            return is_title ? body : all;
        }
    }
    return all;
}

static bool refuse_binary(wp_import *import)
{
    static const struct {
        const char *start;
        const char *advice;
    } kinds[] = {
        {"\xFF\xD8\xFF", "a JPEG, so save it as PNG"},
        {"GIF8", "a GIF, so save it as PNG"},
        {"BM", "a BMP, so save it as PNG"},
        {"II*", "a TIFF, so save it as PNG"},
        {"RIFF", "a WebP or the like, so save it as PNG"},
        {"\xD0\xCF\x11\xE0", "a spreadsheet or a document, so save it as CSV"},
        {"BZh", "bzip2, so use gzip or zip"},
        {"\xFD\x37zXZ", "xz, so use gzip or zip"},
        {"7z\xBC\xAF", "7z, so use tar or zip"},
        {"Rar!", "RAR, so use tar or zip"},
        {"", "in no format that is known. Text must be UTF-8, or UTF-16 with a BOM"},
    };
    size_t kind = 0;
    while (!wp_starts_with(import->content, kinds[kind].start)) {
        kind++;
    }
    return wp_fail(import->problem, WP_INVALID_MAP, "found binary data: it is %s",
                   kinds[kind].advice);
}

static bool read_text(wp_import *import)
{
    if (memchr(import->content.bytes, '\0', import->content.length)) {
        return refuse_binary(import);
    }
    wp_line_cursor body = skip_title(import);
    shape rows;
    bool trims = choose_reading(import, body, &rows);
    wp_grid_reader reader;
    if (!wp_check_line_breaks(import) ||
        !wp_grid_reader_start(&reader, import, rows.width, rows.height, "", "")) {
        return false;
    }
    for (wp_line_cursor lines = body; wp_next_line(&lines);) {
        wp_text row = trims ? wp_trim_end(lines.line) : lines.line;
        if (row.length > 0 && !wp_grid_reader_add_row(&reader, row)) {
            return wp_fail_on_line(import->problem, lines.number);
        }
    }
    return true;
}

const wp_format wp_text_format = {
    .name = "text",
    .extensions = ".txt",
    .is_general = true,
    .read = read_text,
};
