#include "json/json_list.h"

#include "base/assert.h"

enum {
    MOST_ITEM_BYTES = 1024
};

/* The place of the quote that closes the string that opens at `at`, or the text's length. */
static size_t find_closing_quote(wp_text text, size_t at)
{
    for (at++; at < text.length && text.bytes[at] != '"'; at++) {
        if (text.bytes[at] == '\\') {
            at++;
        }
    }
    return at < text.length ? at : text.length;
}

size_t wp_json_end_of_value(wp_text text, size_t at)
{
    static const signed char nesting[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    for (ptrdiff_t depth = 0; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.bytes[at];
        depth += nesting[byte];
        if (depth < 0 || (depth == 0 && byte == ',')) {
            return at;
        }
        at = byte == '"' ? find_closing_quote(text, at) : at;
    }
    return text.length;
}

/* Steps over blanks and then `word`, if that is next. */
static bool take(wp_text text, size_t *at, const char *word)
{
    while (*at < text.length && text.bytes[*at] != '\0' && strchr(" \t\r\n", text.bytes[*at])) {
        ++*at;
    }
    size_t length = strlen(word);
    bool is_next = text.length - *at >= length && memcmp(text.bytes + *at, word, length) == 0;
    *at += is_next ? length : 0;
    return is_next;
}

/* The place of the list's opening bracket, or 0. */
static size_t find_opening(wp_text object, const char *name)
{
    size_t at = 0;
    for (bool has_member = take(object, &at, "{"); has_member;
         has_member = take(object, &at, ",")) {
        size_t inner = at;
        if (take(object, &inner, "\"") && take(object, &inner, name) &&
            take(object, &inner, "\"") && take(object, &inner, ":") && take(object, &inner, "[")) {
            return inner - 1;
        }
        at = wp_json_end_of_value(object, at);
    }
    return 0;
}

bool wp_json_list_find(wp_json_list *list, wp_arena *arena, wp_text object, const char *name,
                       size_t most_items)
{
    size_t at = object.length <= UINT32_MAX ? find_opening(object, name) : 0;
    size_t first = at + 1;
    if (at == 0 || take(object, &first, "]")) {
        return false;
    }
    most_items = most_items < object.length / 2 ? most_items : object.length / 2;
    uint32_t *marks = wp_arena_allocate(arena, most_items + 1, sizeof *marks);
    for (size_t count = 0; marks && count <= most_items; count++) {
        marks[count] = (uint32_t)at;
        if (count > 0 && object.bytes[at] != ',') {
            *list = (wp_json_list){object, marks, count};
            return true;
        }
        size_t reach = at + MOST_ITEM_BYTES < object.length ? at + MOST_ITEM_BYTES : object.length;
        at = wp_json_end_of_value((wp_text){object.bytes, reach}, at + 1);
        if (at == reach) {
            break;
        }
    }
    return false;
}

static json_t *parse_joined(const wp_text parts[3], wp_arena *arena, size_t limit_bytes,
                            wp_problem *problem)
{
    wp_writer text = {0};
    for (size_t i = 0; i < 3; i++) {
        wp_write_text(&text, parts[i]);
    }
    return wp_json_parse_written(arena, &text, limit_bytes, problem);
}

json_t *wp_json_list_parse_frame(const wp_json_list *list, wp_arena *arena, size_t limit_bytes,
                                 wp_problem *problem)
{
    wp_text object = list->object;
    size_t end = list->marks[list->count];
    wp_text parts[3] = {{object.bytes, list->marks[0] + 1},
                        {object.bytes + end, object.length - end}};
    return parse_joined(parts, arena, limit_bytes, problem);
}

json_t *wp_json_list_parse_item(const wp_json_list *list, size_t index, wp_arena *arena,
                                wp_problem *problem)
{
    /* The parser would pass over a byte order mark, which may not stand inside a list. */
    WP_ASSERT(index < list->count);
    wp_text text = wp_json_list_item(list, index);
    if (wp_without_bom(text).length != text.length) {
        wp_fail(problem, WP_MALFORMED, "not valid JSON: an item begins with a byte order mark");
        return NULL;
    }
    return wp_json_parse(arena, text, SIZE_MAX, problem);
}
