/* Wavefront OBJ: "v x y z" is a vertex and "f 1 2 3" a face. All other lines are skipped.
 *
 * A face's corner may be "vertex/texture/normal". Vertices count from 1, or back from -1. */
#include <ctype.h>
#include <stdlib.h>

#include "formats/reading/level.h"
#include "level/ears.h"

enum {
    EAR_BUDGET = 1 << 26 /* corners looked at, to cut up all the concave faces */
};

typedef struct reader {
    wp_import *import;
    wp_model *model;
    wp_line_cursor lines; /* its `line` is what is left of the current one */
    WP_ARRAY(uint32_t) corners;
    size_t budget;
    size_t fanned_count;
} reader;

/* Empty at the end of the line, or at a comment. A line that ends in "\" goes on in the next. */
static wp_text next_word(wp_line_cursor *lines)
{
    while (wp_text_is(wp_trim_end(lines->line = wp_trim_start(lines->line)), "\\")) {
        if (!wp_next_line(lines)) {
            return (wp_text){"", 0};
        }
    }
    wp_text word = {lines->line.bytes, 0};
    while (word.length < lines->line.length && word.bytes[word.length] != '#' &&
           !isspace((unsigned char)word.bytes[word.length])) {
        word.length++;
    }
    lines->line = wp_text_after(lines->line, word.length);
    return word;
}

/* False unless all of the word, or all before a "/", is a number. */
static bool read_number(wp_text word, bool may_go_on, double *number)
{
    char text[64];
    size_t length = word.length < sizeof text ? word.length : 0;
    memcpy(text, word.bytes, length);
    text[length] = '\0';
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && (end == text + length || (may_go_on && *end == '/')) && isfinite(*number);
}

/* A file is OBJ if it reaches a vertex line with only comments and OBJ's own keywords before it. */
static bool recognises(const wp_sample *sample)
{
    static const char *const keywords[] = {"o", "g", "s", "vn", "vt", "mtllib", "usemtl"};
    for (wp_line_cursor lines = {.rest = sample->content}; wp_next_line(&lines);) {
        wp_text word = next_word(&lines);
        bool is_known = word.length == 0;
        for (size_t i = 0; i < WP_COUNT(keywords); i++) {
            is_known |= wp_text_is(word, keywords[i]);
        }
        if (!is_known) {
            /* A coordinate such as "1,5" is accepted here, so that this reader reports the
             * error. */
            wp_text x = next_word(&lines);
            return wp_text_is(word, "v") && x.length > 0 &&
                   (read_number(x, false, &(double){0}) ||
                    isdigit((unsigned char)x.bytes[x.length - 1]));
        }
    }
    return false;
}

static bool fail_expected(const reader *r, const char *expected, wp_text word)
{
    return word.length == 0
               ? wp_fail(r->import->problem, WP_INVALID_MAP, "expected %s, but the line ends",
                         expected)
               : wp_fail(r->import->problem, WP_INVALID_MAP, "expected %s, found \"%.*s\"",
                         expected, wp_shown_length(word), word.bytes);
}

/* A weight or a colour may follow its coordinates. */
static bool read_vertex(reader *r)
{
    double coordinates[3];
    for (size_t i = 0; i < 3; i++) {
        wp_text word = next_word(&r->lines);
        if (!read_number(word, false, &coordinates[i])) {
            return fail_expected(r, "a vertex's x, y and z", word);
        }
        if (!wp_import_check_coordinate(r->import, coordinates[i])) {
            return false;
        }
    }
    return wp_import_check_vertex_count(r->import, r->model->vertices.count + 1) &&
           wp_check_memory(r->import->problem,
                           WP_PUSH(&r->model->vertices,
                                   wp_position_from(coordinates, r->import->description.up)));
}

static bool read_face(reader *r)
{
    double count = (double)r->model->vertices.count;
    r->corners.count = 0;
    for (wp_text word; (word = next_word(&r->lines)).length > 0 || r->corners.count < 3;) {
        double index = 0;
        if (!read_number(word, true, &index) || index != floor(index) || index == 0 ||
            fabs(index) > count) {
            return fail_expected(r, "at least 3 of the vertices so far, counted from 1", word);
        }
        if (!wp_import_check_triangle_count(r->import,
                                            r->model->corners.count / 3 + r->corners.count)) {
            return false;
        }
        if (!WP_PUSH(&r->corners, (uint32_t)(index > 0 ? index - 1 : count + index))) {
            return wp_check(r->import->problem, WP_NO_MEMORY);
        }
    }
    return wp_check(r->import->problem,
                    wp_model_add_face(r->model, r->corners.items, r->corners.count, &r->budget,
                                      &r->fanned_count));
}

static bool read_obj(wp_import *import)
{
    reader r = {
        import, &import->description.model, {.rest = import->content}, .budget = EAR_BUDGET};
    wp_import_begin_level(import);
    bool ok = wp_check_line_breaks(import);
    while (ok && wp_next_line(&r.lines)) {
        wp_text word = next_word(&r.lines);
        if (wp_text_is(word, "v")) {
            ok = read_vertex(&r);
        } else if (wp_text_is(word, "f")) {
            ok = read_face(&r);
        }
        if (!ok) {
            wp_fail_on_line(import->problem, r.lines.number);
        }
    }
    WP_ARRAY_FREE(&r.corners);
    if (r.fanned_count > 0) {
        wp_import_warn(import,
                       "faces that cross themselves or are too intricate, cut into fans: %zu",
                       r.fanned_count);
    }
    return ok && wp_import_finish_model(import);
}

const wp_format wp_obj_format = {
    .name = "obj",
    .extensions = ".obj",
    .options = WP_LEVEL_OPTIONS,
    .recognises = recognises,
    .read = read_obj,
};
