#include "json/url.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static int hex_value(char digit)
{
    return isdigit((unsigned char)digit) ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

char *wp_url_decode(wp_arena *arena, wp_text text, bool plus_is_space, wp_problem *problem)
{
    char *decoded = wp_arena_allocate(arena, text.length + 1, 1);
    if (!decoded) {
        wp_check(problem, WP_NO_MEMORY);
        return NULL;
    }
    char *out = decoded;
    for (const char *in = text.bytes, *end = in + text.length; in < end; in++) {
        int byte = *in == '+' && plus_is_space ? ' ' : *in;
        /* A stray percent sign stands for itself, as it does in browsers. */
        if (*in == '%' && end - in > 2 && isxdigit((unsigned char)in[1]) &&
            isxdigit((unsigned char)in[2])) {
            byte = hex_value(in[1]) * 16 + hex_value(in[2]);
            in += 2;
        }
        if (byte == 0) {
            wp_fail(problem, WP_MALFORMED, "the URL holds %%00, which no name or value may");
            return NULL;
        }
        *out++ = (char)byte;
    }
    *out = '\0';
    return decoded;
}

/* Writes "1,2.5" as JSON numbers with commas between. Returns where they end, or NULL if one is
 * not a number. */
static const char *write_numbers(wp_writer *json, const char *text)
{
    for (;;) {
        char *end = NULL;
        double number = strtod(text, &end);
        if (end == text || !isfinite(number)) {
            return NULL;
        }
        wp_write_separator(json);
        wp_write_number(json, number);
        end += strspn(end, " ");
        if (*end != ',') {
            return end;
        }
        text = end + 1;
    }
}

static bool write_flag(wp_writer *json, const char *text)
{
    bool yes = text[0] == '\0' || strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    wp_write_flag(json, yes);
    return yes || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
}

/* Writes "1,2;8,3" as "[1,2],[8,3]". */
static bool write_points(wp_writer *json, const char *text)
{
    for (;; text++) {
        wp_write_separator(json);
        wp_write(json, "[");
        text = write_numbers(json, text);
        wp_write(json, "]");
        if (!text || *text != ';') {
            return text && *text == '\0';
        }
    }
}

static void write_words(wp_writer *json, const char *text)
{
    do {
        wp_text word = {text, strcspn(text, ",")};
        wp_write_separator(json);
        wp_write_quoted(json, word);
        text += word.length;
    } while (*text++ == ',');
}

/* False if the text has no short form for this type. */
static bool write_short_form(wp_writer *json, wp_field_type type, const char *text)
{
    bool is_read = true;
    switch (type) {
    case WP_FLAG:
        return write_flag(json, text);
    case WP_INTEGER:
    case WP_NUMBER:
        text = strchr(text, ',') ? NULL : write_numbers(json, text);
        return text && *text == '\0';
    case WP_POINT:
        return !strchr(text, ';') && write_points(json, text);
    case WP_NUMBERS:
        wp_write(json, "[");
        text = write_numbers(json, text);
        is_read = text && *text == '\0';
        break;
    case WP_SHAPES:
    case WP_POINTS:
        wp_write(json, "[");
        is_read = text[0] == '\0' || write_points(json, text);
        break;
    case WP_CHOICES:
        wp_write(json, "[");
        write_words(json, text);
        break;
    default:
        return false;
    }
    wp_write(json, "]");
    return is_read;
}

/* Reads up to 15 digits, which must be followed by `last`, and steps past that character. */
static bool read_whole(const char **text, char last, double *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9' && *text - start < 15; ++*text) {
        *number = *number * 10 + (**text - '0');
    }
    return *text > start && *(*text)++ == last;
}

static json_t *as_json(const wp_field *field, const char *text, wp_arena *arena,
                       wp_problem *problem)
{
    /* A fast path for a cell: printing and parsing it as JSON would cost as much as a short
     * search. */
    const char *rest = text;
    wp_point cell;
    if (field->type == WP_POINT && read_whole(&rest, ',', &cell.x) &&
        read_whole(&rest, '\0', &cell.y)) {
        return wp_json_pair(arena, cell, problem);
    }
    wp_writer json = {0};
    if (field->type != WP_STRING && (text[0] == '{' || text[0] == '[')) {
        wp_write(&json, text);
    } else if (!write_short_form(&json, field->type, text)) {
        wp_writer_rewind(&json, 0);
        wp_write_string(&json, text);
    }
    return wp_json_parse_written(arena, &json, SIZE_MAX, problem);
}

static bool read_pair(const wp_fields *fields, void *arguments, wp_text pair, wp_arena *arena,
                      wp_problem *problem)
{
    const char *equals = memchr(pair.bytes, '=', pair.length);
    size_t name_length = equals ? (size_t)(equals - pair.bytes) : pair.length;
    size_t skipped = name_length + (equals != NULL);
    const char *name = wp_url_decode(arena, (wp_text){pair.bytes, name_length}, true, problem);
    const char *text =
        wp_url_decode(arena, (wp_text){pair.bytes + skipped, pair.length - skipped}, true, problem);
    if (!name || !text) {
        return false;
    }
    const wp_field *field = wp_fields_find(fields, name);
    if (!field) {
        return wp_fields_refuse(fields, name, problem);
    }
    json_t *value = as_json(field, text, arena, problem);
    if (!value) {
        problem->line = 0;
        return wp_fail_within(problem, "%s", name);
    }
    return wp_field_read(field, arguments, value, problem);
}

bool wp_url_read_fields(const wp_fields *fields, void *arguments, const char *query,
                        wp_arena *arena, wp_problem *problem)
{
    for (query += strspn(query, "&"); *query != '\0'; query += strspn(query, "&")) {
        wp_text pair = {query, strcspn(query, "&")};
        if (!read_pair(fields, arguments, pair, arena, problem)) {
            return false;
        }
        query += pair.length;
    }
    return true;
}
