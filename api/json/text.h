/* Splits, trims and compares a wp_text. */
#pragma once

#include "base/assert.h"
#include "base/containers/arena.h"
#include "json/problem.h"

/* A cursor over a text's lines. Set only `rest` at first. Lines may end with LF, CRLF or CR, and
 * the last needs no ending. */
typedef struct wp_line_cursor {
    wp_text rest;
    wp_text line;
    size_t number; /* of `line`, from 1 */
} wp_line_cursor;

/* Moves to the next line; false at the end. */
bool wp_next_line(wp_line_cursor *lines);

/* Without spaces and tabs at its end. */
wp_text wp_trim_end(wp_text text);

/* Without white space, line ends included, at its start. */
wp_text wp_trim_start(wp_text text);

static inline wp_text wp_trim(wp_text text)
{
    return wp_trim_end(wp_trim_start(text));
}

/* Without its first `count` bytes, which it must have. */
static inline wp_text wp_text_after(wp_text text, size_t count)
{
    WP_ASSERT(count <= text.length);
    return (wp_text){text.bytes + count, text.length - count};
}

static inline bool wp_starts_with(wp_text text, const char *start)
{
    return text.length >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

static inline bool wp_text_is(wp_text text, const char *word)
{
    return text.length == strlen(word) && wp_starts_with(text, word);
}

static inline bool wp_texts_equal(wp_text a, wp_text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

/* How many bytes of a text a message should show, for "%.*s". */
static inline int wp_shown_length(wp_text text)
{
    return text.length < 40 ? (int)text.length : 40;
}

/* Whether `word` is one of `words`, which have spaces between them, in any case. */
bool wp_has_word(const char *words, const char *word);

/* A copy in `arena`, with a NUL after it. NULL on failure. */
char *wp_keep_text(wp_arena *arena, wp_text text, wp_problem *problem);
