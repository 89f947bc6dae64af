#include "json/text.h"

#include <ctype.h>
#include <strings.h>

bool wp_next_line(wp_line_cursor *lines)
{
    const char *at = lines->rest.bytes;
    const char *end = at + lines->rest.length;
    if (at == end) {
        return false;
    }
    while (at < end && *at != '\n' && *at != '\r') {
        at++;
    }
    lines->line = (wp_text){lines->rest.bytes, (size_t)(at - lines->rest.bytes)};
    lines->number++;
    at += at < end && *at == '\r';
    at += at < end && *at == '\n';
    lines->rest = (wp_text){at, (size_t)(end - at)};
    return true;
}

wp_text wp_trim_end(wp_text text)
{
    while (text.length > 0 && isblank((unsigned char)text.bytes[text.length - 1])) {
        text.length--;
    }
    return text;
}

wp_text wp_trim_start(wp_text text)
{
    while (text.length > 0 && isspace((unsigned char)text.bytes[0])) {
        text = (wp_text){text.bytes + 1, text.length - 1};
    }
    return text;
}

bool wp_has_word(const char *words, const char *word)
{
    for (size_t length = 0; *words != '\0'; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == strlen(word) && strncasecmp(words, word, length) == 0) {
            return true;
        }
    }
    return false;
}

char *wp_keep_text(wp_arena *arena, wp_text text, wp_problem *problem)
{
    char *copy = wp_arena_allocate(arena, text.length + 1, 1);
    if (!copy) {
        wp_check(problem, WP_NO_MEMORY);
        return NULL;
    }
    memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return copy;
}
