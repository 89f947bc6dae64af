/* Polyanya's meshes: words and numbers between any white space.
 *
 *   version 2: "mesh 2 V P"; vertices "x y k p1..pk"; polygons "n v1..vn q1..qn"
 *   version 3: "mesh 3 V P"; vertices "x y"; polygons "walkable n v1..vn q1..qn"
 *
 * Version 2 counts from 0, and version 3 from 1; a neighbour below that is a wall. Neighbour i
 * lies across the side that ends at vertex i. */
#include <ctype.h>
#include <stdlib.h>

#include "formats/reader.h"

typedef struct reader {
    wp_import *import;
    wp_line_cursor lines; /* its `line` is what is left of the current one */
    int base;             /* what indices count from */
    size_t polygon_count;
} reader;

/* Empty at the end of the file. */
static wp_text next_word(wp_line_cursor *lines)
{
    while ((lines->line = wp_trim_start(lines->line)).length == 0 && wp_next_line(lines)) {
    }
    wp_text word = {lines->line.bytes, 0};
    while (word.length < lines->line.length && !isspace((unsigned char)word.bytes[word.length])) {
        word.length++;
    }
    if (word.length > 0) {
        lines->line = (wp_text){word.bytes + word.length, lines->line.length - word.length};
    }
    return word;
}

static bool recognises(const wp_sample *sample)
{
    wp_text text = wp_trim_start(sample->content);
    /* A digit may follow at once, if the line breaks have been stripped. */
    return text.length > 4 && memcmp(text.bytes, "mesh", 4) == 0 &&
           (isspace((unsigned char)text.bytes[4]) || isdigit((unsigned char)text.bytes[4]));
}

/* Sets `word` too, for messages. */
static bool read_number(reader *r, const char *expected, double *number, char word[64])
{
    wp_text text = next_word(&r->lines);
    if (text.length == 0) {
        return wp_fail(r->import->problem, WP_INVALID_MAP, "expected %s, but the file ends",
                       expected);
    }
    size_t length = text.length < 63 ? text.length : 63;
    memcpy(word, text.bytes, length);
    word[length] = '\0';
    char *end = NULL;
    *number = strtod(word, &end);
    return (end == word + text.length && isfinite(*number)) ||
           wp_fail(r->import->problem, WP_INVALID_MAP, "expected %s, found \"%s\"", expected, word);
}

static bool read_integer(reader *r, const char *expected, double least, double most, int64_t *value)
{
    char word[64];
    double number = 0;
    if (!read_number(r, expected, &number, word)) {
        return false;
    }
    if (number != floor(number) || number < least || number > most) {
        return wp_fail(r->import->problem, WP_INVALID_MAP,
                       "expected %s, from %.0f to %.0f, found \"%s\"", expected, least, most, word);
    }
    *value = (int64_t)number;
    return true;
}

static bool read_vertex(reader *r)
{
    char word[64];
    wp_point point = {0, 0};
    int64_t count = 0;
    bool ok =
        read_number(r, "a vertex's x", &point.x, word) &&
        wp_import_check_coordinate(r->import, point.x) &&
        read_number(r, "a vertex's y", &point.y, word) &&
        wp_import_check_coordinate(r->import, point.y) &&
        (r->base == 1 || read_integer(r, "a vertex's count of polygons", 0, INT32_MAX, &count));
    for (int64_t polygon = 0; ok && count > 0; count--) {
        ok = read_integer(r, "a polygon's index", -1, (double)r->polygon_count - 1, &polygon);
    }
    return ok && wp_check_memory(r->import->problem,
                                 WP_PUSH(&r->import->description.faces.vertices, point));
}

static bool read_polygon(reader *r)
{
    wp_faces *faces = &r->import->description.faces;
    size_t first = faces->corners.count;
    int64_t is_walkable = 1;
    int64_t count = 0;
    int64_t index = 0;
    bool ok =
        (r->base == 0 || read_integer(r, "whether a polygon is walkable", 0, 1, &is_walkable)) &&
        read_integer(r, "a polygon's count of vertices", 3, INT32_MAX, &count);
    for (int64_t i = 0; ok && i < count; i++) {
        ok = read_integer(r, "a vertex's index", r->base,
                          (double)faces->vertices.count - 1 + r->base, &index) &&
             wp_check_memory(
                 r->import->problem,
                 WP_PUSH(&faces->corners, (wp_face_corner){(uint32_t)(index - r->base), WP_NONE}));
    }
    double last = (double)r->polygon_count - 1 + r->base;
    for (int64_t i = 0; ok && i < count; i++) {
        ok = read_integer(r, "a neighbour's index", r->base == 0 ? -1 : -last, last, &index);
        faces->corners.items[first + (size_t)((i + count - 1) % count)].neighbour =
            index < r->base ? WP_NONE : (uint32_t)(index - r->base);
    }
    faces->corners.count = is_walkable ? faces->corners.count : first;
    return ok && wp_check_memory(r->import->problem,
                                 WP_PUSH(&faces->ends, (uint32_t)faces->corners.count));
}

static bool read_words(reader *r)
{
    wp_text magic = next_word(&r->lines);
    if (magic.length != 4 || memcmp(magic.bytes, "mesh", 4) != 0) {
        return wp_check_line_breaks(r->import) &&
               wp_fail(r->import->problem, WP_INVALID_MAP, "expected the word \"mesh\" first");
    }
    int64_t version = 0;
    int64_t vertex_count = 0;
    int64_t polygon_count = 0;
    bool ok = read_integer(r, "the version", 2, 3, &version) &&
              read_integer(r, "the count of vertices", 0, INT32_MAX, &vertex_count) &&
              wp_import_check_vertex_count(r->import, (size_t)vertex_count) &&
              read_integer(r, "the count of polygons", 0, INT32_MAX, &polygon_count);
    r->base = version == 3;
    r->polygon_count = (size_t)polygon_count;
    for (; ok && vertex_count > 0; vertex_count--) {
        ok = read_vertex(r);
    }
    for (; ok && polygon_count > 0; polygon_count--) {
        ok = read_polygon(r);
    }
    return ok &&
           (next_word(&r->lines).length == 0 ||
            wp_fail(r->import->problem, WP_INVALID_MAP,
                    "found more than the %zu polygons that the file announces", r->polygon_count));
}

static bool read_mesh(wp_import *import)
{
    reader r = {.import = import, .lines = {.rest = import->content}};
    import->description.kind = WP_MAP_MESH;
    import->description.has_faces = true;
    return wp_import_terrains(import, "", "") &&
           (read_words(&r) || wp_fail_on_line(import->problem, r.lines.number));
}

const wp_format wp_polyanya_format = {
    .name = "polyanya",
    .extensions = ".mesh",
    .recognises = recognises,
    .read = read_mesh,
};
