/* A file is refused with a cause, or it makes a map that can be asked about and that reads back
 * from its export unchanged. The store relies on that. */
#include <stdio.h>

#include "harness.h"
#include "session.h"
#include "targets.h"
#include "json/json.h"

static const wp_text nothing = {"", 0};

/* The second may have more prices: numbered `cells` always know 0 and 1. */
static bool is_same_map(wp_text first, wp_text second)
{
    wp_arena arena = {0};
    wp_problem problem;
    json_t *before = wp_json_parse(&arena, first, SIZE_MAX, &problem);
    json_t *after = wp_json_parse(&arena, second, SIZE_MAX, &problem);
    bool is_same = json_object_size(before) == json_object_size(after);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (before, name, value) {
        is_same &= strcmp(name, "costs") == 0 || json_equal(value, json_object_get(after, name));
    }
    json_object_foreach (json_object_get(before, "costs"), name, value) {
        is_same &= json_equal(value, json_object_get(json_object_get(after, "costs"), name));
    }
    wp_arena_free(&arena);
    return is_same;
}

static void check_export(void)
{
    wp_writer texts[3] = {0};
    if (session_ask("GET", "/v1/maps/m/export", nothing, &texts[0]) == 200) {
        wp_text first = wp_writer_text(&texts[0]);
        int status = session_ask("PUT", "/v1/maps/copy", first, &texts[2]);
        wp_text reply = wp_writer_text(&texts[2]);
        REQUIRE(status == 201, "the export is refused: %.*s", (int)reply.length, reply.bytes);
        session_ask("GET", "/v1/maps/copy/export", nothing, &texts[1]);
        wp_text second = wp_writer_text(&texts[1]);
        REQUIRE(is_same_map(first, second), "the export %.*s reads back as %.*s", (int)first.length,
                first.bytes, (int)second.length, second.bytes);
    }
    for (size_t i = 0; i < WP_COUNT(texts); i++) {
        wp_writer_free(&texts[i]);
    }
}

void fuzz_upload(const char *format, wp_text input)
{
    const char *line_end = memchr(input.bytes, '\n', input.length);
    size_t length = line_end ? (size_t)(line_end - input.bytes) : 0;
    char target[1024];
    snprintf(target, sizeof target, "/v1/maps/m?%s%s&%.*s", format ? "format=" : "",
             format ? format : "", (int)length, input.bytes);
    size_t skipped = line_end ? length + 1 : 0;
    wp_text file = {input.bytes + skipped, input.length - skipped};
    if (session_ask("PUT", target, file, NULL) == 201) {
        session_ask("GET", "/v1/maps/m/random?count=3", nothing, NULL);
        session_ask("GET", "/v1/maps/m/image?width=16", nothing, NULL);
        check_export();
    }
    session_clear();
}
