#include "json/json.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/assert.h"

/* jansson's lexer overruns the heap if an allocation returns NULL, so a parse that runs out of
 * memory is abandoned by longjmp. Nothing leaks, since all its memory is in the arena. */
typedef struct parsing {
    wp_arena *arena;
    size_t limit_bytes;
    jmp_buf escape;
} parsing;

enum {
    OVER_LIMIT = 1,
    NO_MEMORY
};

static _Thread_local parsing *current;

static void *allocate(size_t size)
{
    if (!current) {
        return malloc(size);
    }
    if (current->arena->total_bytes + size > current->limit_bytes) {
        longjmp(current->escape, OVER_LIMIT);
    }
    void *memory = wp_arena_allocate(current->arena, size, 1);
    if (!memory) {
        longjmp(current->escape, NO_MEMORY);
    }
    return memory;
}

static void release(void *memory)
{
    if (!current) {
        free(memory);
    }
}

void wp_json_setup(void)
{
    json_set_alloc_funcs(allocate, release);
    json_object_seed(0);
}

/* The error's position is just past the name's closing quote. */
static void fail_repeated(wp_problem *problem, wp_text text, size_t position)
{
    size_t end = position - 1;
    size_t start = end;
    while (start > 1 && (text.bytes[start - 1] != '"' || text.bytes[start - 2] == '\\')) {
        start--;
    }
    char name[sizeof problem->field];
    snprintf(name, sizeof name, "%.*s", (int)(end - start), text.bytes + start);
    wp_fail_field(problem, name, WP_INVALID, "\"%s\" is given more than once", name);
}

static json_t *load(const void *source, wp_problem *problem)
{
    wp_text text = wp_without_bom(*(const wp_text *)source);
    json_error_t error;
    json_t *value =
        json_loadb(text.bytes, text.length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (value) {
        return value;
    }
    if (json_error_code(&error) == json_error_duplicate_key) {
        fail_repeated(problem, text, (size_t)error.position);
    } else if (json_error_code(&error) == json_error_numeric_overflow) {
        wp_fail(problem, WP_MALFORMED,
                "a number at line %d, column %d is too large to read (%s): send an id as a string",
                error.line, error.column, error.text);
    } else {
        wp_fail(problem, WP_MALFORMED, "not valid JSON at line %d, column %d: %s", error.line,
                error.column, error.text);
    }
    wp_fail_on_line(problem, error.line > 0 ? (size_t)error.line : 0);
    return NULL;
}

typedef json_t *maker(const void *source, wp_problem *problem);

static json_t *make_in_arena(wp_arena *arena, size_t limit_bytes, maker *make, const void *source,
                             wp_problem *problem)
{
    WP_ASSERT(!current);
    parsing parse;
    parse.arena = arena;
    parse.limit_bytes = limit_bytes;
    json_t *volatile value = NULL;
    switch (setjmp(parse.escape)) {
    case 0:
        current = &parse;
        value = make(source, problem);
        break;
    case OVER_LIMIT:
        wp_fail(problem, WP_TOO_LARGE,
                "the JSON takes over %zu bytes to read (--max-json-bytes); a grid is far "
                "smaller as \"rows\"",
                limit_bytes);
        break;
    default:
        wp_check(problem, WP_NO_MEMORY);
    }
    current = NULL;
    return value;
}

json_t *wp_json_parse(wp_arena *arena, wp_text text, size_t limit_bytes, wp_problem *problem)
{
    /* jansson lets a NUL pass if it follows a number. */
    const char *nul = memchr(text.bytes, '\0', text.length);
    if (nul) {
        wp_fail(problem, WP_MALFORMED, "not valid JSON: byte %td is NUL; expected UTF-8 text",
                nul - text.bytes + 1);
        return NULL;
    }
    return make_in_arena(arena, limit_bytes, load, &text, problem);
}

json_t *wp_json_parse_written(wp_arena *arena, wp_writer *text, size_t limit_bytes,
                              wp_problem *problem)
{
    json_t *value = wp_check_writer(problem, text)
                        ? wp_json_parse(arena, wp_writer_text(text), limit_bytes, problem)
                        : NULL;
    wp_writer_free(text);
    return value;
}

static json_t *make_pair(const void *source, wp_problem *problem)
{
    (void)problem;
    const wp_point *pair = source;
    json_t *list = json_array();
    json_array_append_new(list, json_real(pair->x));
    json_array_append_new(list, json_real(pair->y));
    return list;
}

json_t *wp_json_pair(wp_arena *arena, wp_point pair, wp_problem *problem)
{
    return make_in_arena(arena, SIZE_MAX, make_pair, &pair, problem);
}

/* jansson bounds the depth of a tree, and so of this recursion. */
void wp_write_json(wp_writer *writer, json_t *value) /* NOLINT(misc-no-recursion) */
{
    const char *key = NULL;
    size_t index = 0;
    json_t *inner = NULL;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        wp_write(writer, "{");
        json_object_foreach (value, key, inner) {
            if (writer->fault != WP_WRITER_SOUND) {
                return;
            }
            wp_write_json(wp_write_key(writer, key), inner);
        }
        wp_write(writer, "}");
        break;
    case JSON_ARRAY:
        wp_write(writer, "[");
        json_array_foreach (value, index, inner) {
            if (writer->fault != WP_WRITER_SOUND) {
                return;
            }
            wp_write_separator(writer);
            wp_write_json(writer, inner);
        }
        wp_write(writer, "]");
        break;
    case JSON_STRING:
        wp_write_string(writer, json_string_value(value));
        break;
    case JSON_INTEGER:
        wp_write_integer(writer, json_integer_value(value));
        break;
    case JSON_REAL:
        wp_write_number(writer, json_real_value(value));
        break;
    case JSON_NULL:
        wp_write(writer, "null");
        break;
    default:
        wp_write_flag(writer, json_is_true(value));
    }
}

wp_shown wp_json_show(json_t *value)
{
    wp_shown shown = {"nothing"};
    if (!value) {
        return shown;
    }
    enum {
        KEPT = sizeof shown.text - sizeof "..."
    };
    wp_writer writer = {.limit_bytes = KEPT};
    wp_write_json(&writer, value);
    wp_text text = wp_writer_text(&writer);
    snprintf(shown.text, sizeof shown.text, "%.*s%s", text.length < KEPT ? (int)text.length : KEPT,
             text.bytes, writer.fault == WP_WRITER_SOUND ? "" : "...");
    wp_writer_free(&writer);
    return shown;
}
