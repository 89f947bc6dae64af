#include "formats/format.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "catalog/agent.h"
#include "formats/encoding.h"
#include "formats/features.h"
#include "formats/placement.h"
#include "wire/shapes.h"

#define NAME(name) #name,
const char *const wp_format_names[] = {WP_FORMATS(NAME) NULL};
#undef NAME

#define ADDRESS(name) &wp_##name##_format,
static const wp_format *const formats[] = {WP_FORMATS(ADDRESS)};
#undef ADDRESS

bool wp_is_map_extension(const char *extension)
{
    for (size_t i = 0; i < WP_COUNT(formats); i++) {
        if (strcasecmp(formats[i]->extension, extension) == 0) {
            return true;
        }
    }
    return false;
}

bool wp_import_read(wp_import *import)
{
    if (!wp_decode_text(&import->content, import->arena, import->problem)) {
        return false;
    }
    const wp_argument *named = &import->options->format;
    size_t index = named->json ? (size_t)named->choice : 0;
    while (!named->json && index + 1 < WP_COUNT(formats) &&
           !formats[index]->recognises(import->content)) {
        index++;
    }
    import->format = wp_format_names[index];
    if (formats[index]->read(import)) {
        return wp_read_placement(import) &&
               (import->options->fork.json || wp_read_features(import));
    }
    if (!named->json && import->problem->line == 1 && formats[index]->doubt) {
        size_t length = strlen(import->problem->detail);
        snprintf(import->problem->detail + length, sizeof import->problem->detail - length, ". %s",
                 formats[index]->doubt);
    }
    return false;
}

void wp_import_free(wp_import *import)
{
    wp_description_free(&import->description);
    wp_writer_free(&import->warnings);
}

void wp_import_warn(wp_import *import, const char *format, ...)
{
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wp_write_separator(&import->warnings);
    wp_write_string(&import->warnings, text);
}

static bool define(wp_import *import, const char *characters, double price)
{
    for (; *characters != '\0'; characters++) {
        const char name[] = {*characters, '\0'};
        if (!wp_check(import->problem,
                      wp_terrains_set(&import->description.terrains, name, price))) {
            return false;
        }
    }
    return true;
}

bool wp_import_terrains(wp_import *import, const char *open, const char *blocked)
{
    if (!define(import, ".", 1) || !define(import, "#", INFINITY) || !define(import, open, 1) ||
        !define(import, blocked, INFINITY)) {
        return false;
    }
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (import->options->costs.json, name, price) {
        wp_status status = wp_terrains_set(&import->description.terrains, name, wp_price_of(price));
        if (!wp_check(import->problem, status)) {
            return wp_fail_within(import->problem, "costs");
        }
    }
    return true;
}

bool wp_import_fail_inside(wp_import *import)
{
    if (import->problem->code == WP_INVALID) {
        import->problem->code = WP_INVALID_MAP;
    }
    return false;
}

bool wp_import_fail_expected(wp_import *import, const char *expected, json_t *value)
{
    wp_fail_expected(import->problem, expected, value);
    return wp_import_fail_inside(import);
}

bool wp_find_priced_terrain(const wp_terrains *terrains, const char *name, wp_terrain *terrain,
                            wp_problem *problem)
{
    return wp_terrains_find(terrains, name, terrain) ||
           wp_fail(problem, WP_INVALID,
                   "the terrain \"%.128s\" has no price: give it one in costs, or null to block it",
                   name);
}

bool wp_check_vertex_count(size_t count, const wp_limits *limits, wp_problem *problem)
{
    return count <= limits->max_mesh_vertices ||
           wp_fail(problem, WP_TOO_LARGE,
                   "the map has more than the limit of %zu vertices (--max-mesh-vertices)",
                   limits->max_mesh_vertices);
}

bool wp_import_check_coordinate(wp_import *import, double value)
{
    return wp_check_coordinate(value, import->problem) || wp_import_fail_inside(import);
}

bool wp_check_line_breaks(wp_import *import)
{
    wp_text text = import->content;
    if (text.length == 0) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "the body is empty: send a map, as with curl -T FILE");
    }
    return memchr(text.bytes, '\n', text.length) || memchr(text.bytes, '\r', text.length) ||
           wp_fail(import->problem, WP_INVALID_MAP,
                   "the text has no line break. curl -d strips them: use curl -T FILE or "
                   "--data-binary @FILE");
}
