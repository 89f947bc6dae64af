#include "formats/csv/table.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/reading/grid_reader.h"
#include "json/number.h"
#include "json/text.h"

enum {
    SAMPLED_LINES = 40
};

/* Spreadsheets and web pages also pad with no-break spaces. */
static wp_text trim(wp_text text)
{
    for (size_t length = SIZE_MAX; length != text.length;) {
        length = text.length;
        text = wp_trim(text);
        text = wp_text_after(text, wp_starts_with(text, "\xC2\xA0") ? 2 : 0);
        bool is_padded =
            text.length >= 2 && wp_text_is(wp_text_after(text, text.length - 2), "\xC2\xA0");
        text.length -= is_padded ? 2 : 0;
    }
    return text;
}

bool wp_next_field(wp_table_row *row)
{
    bool is_spaced = row->separator == ' ';
    wp_text text = is_spaced ? wp_trim_start(row->rest) : row->rest;
    if (row->is_over || (is_spaced && text.length == 0)) {
        return false;
    }
    size_t length = 0;
    for (bool is_quoted = false; length < text.length; length++) {
        char next = text.bytes[length];
        if (!is_quoted && (next == row->separator || (is_spaced && next == '\t'))) {
            break;
        }
        is_quoted ^= next == '"';
    }
    row->is_over = length == text.length;
    row->rest = wp_text_after(text, length + !row->is_over);
    wp_text field = {text.bytes, length};
    field = length == 1 && field.bytes[0] > ' ' ? field : trim(field);
    if (field.length >= 2 && field.bytes[0] == '"' && field.bytes[field.length - 1] == '"') {
        field = trim((wp_text){field.bytes + 1, field.length - 2});
    }
    row->field = field;
    return true;
}

/* A comma is taken as a decimal point, unless it could also be marking thousands. */
static bool read_number(const char *name, double *number)
{
    char text[WP_MAX_NAME_BYTES + 1];
    size_t length = strlen(name);
    if (strspn(name, "0123456789+-.,eE") < length) {
        return false;
    }
    memcpy(text, name, length + 1);
    char *comma = strchr(text, ',');
    if (comma && (strlen(comma) != 4 || text[0] == '0')) {
        *comma = '.';
    }
    char *end = NULL;
    *number = strtod(text, &end) + 0.0;
    return length > 0 && end == text + length && isfinite(*number);
}

bool wp_read_table_value(wp_text field, wp_table_value *value)
{
    size_t length = 0;
    for (size_t i = 0, size = 0; i < field.length; i += size) {
        size = wp_utf8_length(field.bytes + i, field.length - i);
        if (size == 0 || field.bytes[i] == '\0' || length + size > WP_MAX_NAME_BYTES) {
            return false;
        }
        memcpy(value->name + length, field.bytes + i, size);
        length += size;
        size += wp_starts_with(wp_text_after(field, i), "\"\"");
    }
    value->name[length] = '\0';
    double number = wp_has_word("true", value->name);
    value->is_number = wp_has_word("true false", value->name) || read_number(value->name, &number);
    if (value->is_number) {
        *wp_print_number(value->name, number) = '\0';
    }
    return true;
}

bool wp_is_error_value(const char *name, bool is_among_numbers)
{
    /* Spreadsheets translate their errors, but all begin with #, or with Err: in LibreOffice. */
    bool is_marked = name[0] == '#' && name[1] != '\0';
    if ((is_marked && strpbrk(name, "!?/")) || strncmp(name, "Err:", 4) == 0) {
        return true;
    }
    const char *magnitude = name + (name[0] == '-' || name[0] == '+');
    return is_among_numbers &&
           (is_marked || strncmp(magnitude, "1.#", 3) == 0 ||
            wp_has_word("nan nan(ind) inf infinity na n/a <na> null none nil undefined",
                        magnitude));
}

/* Whether a value is plausible as a cell. Prose is not, and nor is a stretch of a text map such as
 * "..#". */
static bool could_be_cell(const wp_table_value *value, char separator, json_t *costs)
{
    bool is_word = isalpha((unsigned char)value->name[0]) || (value->name[0] & 0x80);
    for (const char *next = value->name; *next != '\0'; next++) {
        is_word &= isalnum((unsigned char)*next) || (*next & 0x80) || strchr("_-", *next) ||
                   next == strchr(value->name, ' ');
    }
    return wp_count_characters(wp_text_of(value->name)) <= 1 || value->is_number ||
           (separator != ' ' && wp_is_error_value(value->name, false)) ||
           json_object_get(costs, value->name) || (is_word && separator != ' ');
}

/* The evidence that a sample of lines gives for one separator. */
typedef struct evidence {
    size_t line_count;
    size_t row_count; /* lines of two fields or more, which could all be cells */
    size_t width;     /* of the last of those */
    bool is_ragged;
    bool has_later_value; /* a value beyond the first column */
    bool has_bare_number; /* an unpriced number, which the text format would refuse */
    bool has_ground;      /* ground that a text map would likely draw with spaces */
    bool has_stray_line;  /* a line that is neither a row nor a title */
} evidence;

static bool has_letter_or_digit(wp_text line)
{
    size_t i = 0;
    while (i < line.length && !isalnum((unsigned char)line.bytes[i])) {
        i++;
    }
    return i < line.length;
}

static void weigh_line(evidence *sum, wp_text line, char separator, json_t *costs)
{
    evidence with_row = *sum;
    size_t count = 0;
    bool is_row = true;
    for (wp_table_row row = {line, separator}; is_row && wp_next_field(&row); count++) {
        wp_table_value value;
        is_row = wp_read_table_value(row.field, &value) && could_be_cell(&value, separator, costs);
        with_row.has_later_value |= count > 0 && row.field.length > 0;
        bool is_number = is_row && value.is_number;
        with_row.has_bare_number |= is_number && !json_object_get(costs, value.name);
        with_row.has_ground |= is_number || wp_text_is(row.field, ".") ||
                               (is_row && wp_count_characters(row.field) > 1);
    }
    if (is_row && count >= 2) {
        *sum = with_row;
        sum->is_ragged |= sum->row_count++ > 0 && count != sum->width;
        sum->width = count;
    } else {
        sum->has_stray_line |= sum->row_count > 0 || !has_letter_or_digit(line);
    }
    sum->line_count++;
}

/* A text map draws open ground with spaces, so a space needs more evidence to count as the
 * separator. */
static bool is_spaced_out(const evidence *sum)
{
    return !sum->has_stray_line && (sum->has_bare_number || (sum->has_ground && !sum->is_ragged));
}

char wp_find_separator(wp_text text, json_t *costs)
{
    char best = '\0';
    size_t most_rows = 0;
    for (const char *next = "\t;,| "; *next != '\0'; next++) {
        evidence sum = {0};
        wp_line_cursor lines = {.rest = text};
        bool is_terrain = json_object_get(costs, (char[]){*next, '\0'});
        while (!is_terrain && sum.line_count < SAMPLED_LINES && wp_next_line(&lines)) {
            if (trim(lines.line).length > 0) {
                weigh_line(&sum, lines.line, *next, costs);
            }
        }
        bool is_plausible = *next == ' ' ? !best && is_spaced_out(&sum) : sum.row_count > most_rows;
        if (is_plausible && sum.has_later_value && 3 * sum.row_count > sum.line_count) {
            best = *next;
            most_rows = sum.row_count;
        }
    }
    return best;
}
