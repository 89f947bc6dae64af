#include "formats/reading/encoding.h"

#include <iconv.h>

#include "json/text.h"

static bool from_utf16(wp_text *text, const char *encoding, wp_arena *arena, wp_problem *problem)
{
    size_t capacity = text->length / 2 * 3;
    char *decoded = wp_arena_allocate(arena, capacity, 1);
    if (!decoded) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return wp_fail(problem, WP_INVALID_MAP, "this server cannot read UTF-16: save it as UTF-8");
    }
    char *in = (char *)text->bytes;
    char *out = decoded;
    size_t in_left = text->length;
    iconv(converter, &in, &in_left, &out, &capacity);
    iconv_close(converter);
    if (in_left > 0) {
        return wp_fail(problem, WP_INVALID_MAP, "the file starts as UTF-16, but byte %zu is not",
                       text->length - in_left + 1);
    }
    *text = (wp_text){decoded, (size_t)(out - decoded)};
    return true;
}

bool wp_decode_text(wp_text *text, wp_arena *arena, wp_problem *problem)
{
    const char *encoding = NULL;
    if (wp_starts_with(*text, "\xFF\xFE")) {
        encoding = "UTF-16LE";
    } else if (wp_starts_with(*text, "\xFE\xFF")) {
        encoding = "UTF-16BE";
    }
    if (encoding && !from_utf16(text, encoding, arena, problem)) {
        return false;
    }
    *text = wp_without_bom(*text);
    return true;
}
